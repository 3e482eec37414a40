"""Sound files, each with an odd cell, row or value. All end in a result or a refusal."""

import csv
import io
import re
from datetime import UTC
from zoneinfo import ZoneInfo

import pytest
from django.core.management import CommandError

from evenhand.core.errors import Refusal
from evenhand.core.tabular.dates import parse_dates
from judging.floor.services.table_file import import_tables
from tests.archives.zips import FORMAT_1, export, restore, tables, with_values
from tests.factories import UserFactory
from tests.fuzzing.odd import SCALE, TEXTS, Crashes, chance, some
from tests.imports import files
from tests.scoresheets.reading import read
from tests.world import signed_in

pytestmark = pytest.mark.slow

CELLS = [*TEXTS, "Judge", "Project", "Score", "Total", "Email", "#2", "3/5", "4,5", "1,2,1", "ABS"]
IMPORTS = [
    files.DEVPOST,
    files.GAVEL_ITEMS,
    files.GAVEL_JUDGES,
    files.JURY_UPLOAD,
    files.JURY_PROJECTS,
    "Name,Email,Tracks,Capacity\nInes Roe,ines@example.org,Land,4\nOmar Sy,omar@example.org,Sea,2",
    "Judge,Project,Impact,Execution,Originality,Time\nPeer,Mend,1,2,3,2026-03-25 14:30",
]
SHEETS = [
    "Judge,Project,Track,Idea (40%),Craft (1-5),Comment\nA,P,x,1,2,Good\nA,Q,x,3,4,\nB,P,x,2,2,",
    "Project,Ann,Ben,Cy\nP,1,2,3\nQ,4,,5\nR,2,2,",
    ",Ann,,Ben,\nProject,Idea,Craft,Idea,Craft\nP,1,2,3,4\nQ,2,3,4,5",
    "Timestamp,Name,P [Idea],P [Craft],Q [Idea]\n3/25/2026 9:00,A,1,2,3\n3/26/2026 9:00,A,2,2,3",
    "Judge,Winner,Loser\nA,P,Q\nA,Q,R\nB,R,P",
    files.GAVEL_DECISIONS,
    files.JURY_RANKINGS,
]
VALUES = [*TEXTS, None, True, -1, 0, 2**31, 2**70, 0.5, [], {}, [None], [[]], {"a": {}}, "\ud800"]
RESTORED_PAGES = [
    *(f"/events/hack/{page}" for page in ("", "projects/kite/", "results/", "vote/results/")),
    *(f"/admin/event/hack/{page}" for page in ("", "awards/", "rounds/main/", "vote/review/")),
]


def spoilt(tables, count):
    """Yield tables with a changed cell, or a row or column that is gone or doubled."""
    draw = chance()
    for _number in range(round(count * SCALE)):
        rows = list(csv.reader(io.StringIO(draw.choice(tables))))
        for _change in range(draw.choice([1, 1, 2, 3])):
            row = draw.choice(rows or [[]])
            at, times = draw.randrange(len(row) or 1), draw.choice([0, 2])
            match draw.randrange(6):
                case 0 if rows:
                    rows[rows.index(row) : rows.index(row) + 1] = [list(row)] * times
                case 1:
                    rows = [
                        [*each[:at], *each[at : at + 1] * times, *each[at + 1 :]] for each in rows
                    ]
                case _:
                    row[at : at + 1] = [draw.choice(CELLS)]
        csv.writer(text := io.StringIO()).writerows(rows)
        yield text.getvalue()


def test_score_sheets(db):
    crashes = Crashes()
    for sheet in spoilt(SHEETS, 400):
        with crashes.undoing(sheet, unless=Refusal):
            read(sheet, skip_invalid=len(sheet) % 2 == 0)
    assert not crashes, str(crashes)


def test_imports_and_lists_of_tables(world):
    crashes = Crashes()
    for table in spoilt(IMPORTS, 60):
        with crashes.undoing(table, unless=CommandError):
            files.load(table, "--skip-invalid", event="hack")
    for table in spoilt(["Project,Table,Zone\nKite,1,Hall\nLoaf,A2,Hall"], 40):
        with crashes.undoing(table, unless=Refusal):
            import_tables(world.access(world.organizer), data=table.encode())
    assert not crashes, str(crashes)


def test_an_archive_is_refused_or_gives_an_event_that_works(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    archive, admin, crashes = (
        FORMAT_1.read_bytes(),
        signed_in(UserFactory(is_superuser=True)),
        Crashes(),
    )
    columns = [(name, column) for name, rows in tables(archive).items() for column in rows[0]]
    for (name, column), value in some(
        ((place, value) for place in columns for value in VALUES), 40
    ):
        with crashes.undoing((name, column, value), unless=Refusal):
            export(restore(with_values(archive, name, **{column: value})).event)
            for page in RESTORED_PAGES:
                admin.get(page)
    assert not crashes, str(crashes)


def test_a_date_is_dropped_with_a_warning_or_can_be_stored():
    draw = chance()
    dates = [
        "25/03/2026 2:30:15.5 PM GMT+5:30",
        "Mar 25, 2026 14:30 EDT",
        "2026-03-25T14:30+01:00",
        "46106,5",
    ]
    parts = [
        "0",
        "00",
        "13",
        "31",
        "61",
        "99",
        "0001",
        "9999",
        "٣",
        "²",
        "9" * 400,
        "",
        "-",
        " ",
        "XYZ",
    ]
    for _number in range(round(3000 * SCALE)):
        pieces = re.split(r"(\d+|[A-Za-z]+)", draw.choice(dates))
        for _change in range(draw.randint(1, 4)):
            pieces[draw.randrange(len(pieces))] = draw.choice(parts)
        text, warnings = "".join(pieces), []
        read = parse_dates([text], ZoneInfo("Pacific/Kiritimati"), warnings)
        stored = [moment.astimezone(UTC) for moment in read.values()]
        assert len(stored) + len(warnings) == bool(text), text
