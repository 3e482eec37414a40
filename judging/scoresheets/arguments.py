"""The options for reading a table, which `rank` and `import_event` share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from evenhand.core.commands import read_file
from evenhand.core.tabular.reader import MAX_BYTES
from judging.scoresheets.options import REPEAT_POLICIES


def add_reading_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading a CSV or XLSX file",
        "A COLUMN is a heading, a part of one, a number from 1, or none. "
        "What is not given is read from the headings.",
    ).add_argument
    add("--judge", metavar="COLUMN", help="none for a grid with a column per judge")
    add("--project", metavar="COLUMN", help="none for a grid with a column per project")
    add("--title", metavar="COLUMN", help="what to call each project")
    add("--track", metavar="COLUMN", help="each project's track")
    add("--criterion", metavar="COLUMN", help="in a file with a row per mark")
    add("--scores", metavar="COLUMN,...", help="the columns that hold marks")
    add("--scale", help="such as 1-5, or 1-5,impact=1-10")
    add("--weights", help="such as impact=2,design=1.5; *=N sets all the others (default: 1)")
    add("--sheet", help="which sheet of a workbook")
    add("--header-row", type=positive, metavar="N", help="the row that holds the headings")
    add("--repeats", choices=REPEAT_POLICIES, help="which counts when something is there twice")
    add("--skip-invalid", action="store_true", help="name faulty rows and go on without them")

    add = parser.add_argument_group("reading comparisons").add_argument
    add("--winner", metavar="COLUMN", help="the project that the judge preferred")
    add("--loser", metavar="COLUMN", help="the other project")
    add(
        "--project-list",
        type=Path,
        metavar="FILE",
        help="names the numbers: the items uploaded to Gavel, or Jury's export of projects",
    )
    add(
        "--judge-list",
        type=Path,
        metavar="FILE",
        help="the judges uploaded to Gavel, or Jury's export of judges",
    )


def non_negative(text: str) -> int:
    if int(text) < 0:
        raise ArgumentTypeError("must be 0 or more")
    return int(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be 1 or more")
    return int(text)


def read_argument(file: Path | None) -> bytes:
    """Read a file or standard input, up to one byte past the limit, so that it can be refused."""
    if file == Path("-"):
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    return read_file(file, limit=MAX_BYTES) if file else b""
