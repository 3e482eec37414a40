from evenhand.archives.table import ArchiveTable, has_role
from evenhand.core.typed_json import OpenObject
from events.models import Role
from judging.floor import models as floor

TABLES = [
    ArchiveTable("floors", floor.Floor, "round"),
    ArchiveTable(
        "floor_stages",
        floor.Stage,
        "floor order current since minutes",
        json_types={"order": list[str]},
    ),
    ArchiveTable("floor_tables", floor.Table, "project label zone"),
    ArchiveTable(
        "floor_taps",
        floor.Tap,
        "round judge key kind project said status problem looks on_paper made_at received_at",
        json_types={"said": OpenObject},
        check=has_role("judge", Role.JUDGE),
    ),
    ArchiveTable("floor_absences", floor.Absence, "round project tap"),
]
