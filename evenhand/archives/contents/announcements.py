from evenhand.announcements.models import Addressee, Announcement
from evenhand.archives.table import ArchiveTable

TABLES = [
    ArchiveTable(
        "announcements",
        Announcement,
        "audience subject body created_at recipients",
        left_out={"mailed_to": "A copy must not send."},
    ),
    ArchiveTable("addressees", Addressee, "announcement team prizes"),
]
