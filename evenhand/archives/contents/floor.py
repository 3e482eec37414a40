from evenhand.archives.table import ArchiveTable, by_role
from evenhand.core.typed_json import OpenObject
from events.models import Role
from judging.floor import models as floor

TABLES = [
    ArchiveTable("floors", floor.Floor, "round", within="round__event"),
    ArchiveTable("floor_tables", floor.Table, "project label zone", within="project__event"),
    ArchiveTable(
        "floor_taps",
        floor.Tap,
        "round judge key kind project said status problem looks on_paper made_at received_at",
        within="round__event",
        json_types={"said": OpenObject},
        check=by_role("judge", Role.JUDGE),
    ),
    ArchiveTable("floor_absences", floor.Absence, "round project tap", within="round__event"),
]
