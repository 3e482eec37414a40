import io
import sys
from argparse import ArgumentTypeError
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console

from evenhand.core.commands import read_file
from evenhand.core.errors import BadFile
from evenhand.core.tables import MAX_BYTES
from judging.engine import DUPLICATE_POLICIES, METHODS
from judging.sheets.choices import REPEAT_POLICIES, Choices
from judging.sheets.findings import abridged
from judging.sheets.results import Results
from judging.sheets.sheet import read_sheet
from judging.sheets.terminal import as_table


class Command(BaseCommand):
    help = "Ranks a file of scores (CSV, XLSX or DOGFOOD JSON), with no event and no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the scores, or - for standard input")
        parser.add_argument("--format", choices=("table", "csv", "json", "html"), default="table")

        add = parser.add_argument_group("ranking").add_argument
        add("--method", choices=METHODS, default=Results.method, help="default: %(default)s")
        add("--top", type=positive, default=Results.top, help="prize places (default: %(default)s)")
        add(
            "--duplicates",
            choices=DUPLICATE_POLICIES,
            default=Results.duplicates,
            help="for a project sent in twice (default: %(default)s)",
        )
        add("--weights", help="such as impact=2,design=1.5; *=N sets all the others (default: 1)")
        add(
            "--seed",
            type=natural,
            default=Results.seed,
            help="for the draws behind ranges and odds",
        )

        add = parser.add_argument_group(
            "reading a CSV or XLSX file",
            "A COLUMN is a heading, a part of one, a number from 1, or none. "
            "What is not given is read from the headings.",
        ).add_argument
        add("--judge", metavar="COLUMN", help="none for a grid with a column per judge")
        add("--project", metavar="COLUMN", help="none for a grid with a column per project")
        add("--title", metavar="COLUMN", help="what to call each project")
        add("--track", metavar="COLUMN", help="also rank within each track")
        add("--criterion", metavar="COLUMN", help="in a file with a row per mark")
        add("--scores", metavar="COLUMN,...", help="the columns that hold marks")
        add("--scale", help="such as 1-5, or 1-5,impact=1-10")
        add("--sheet", help="which sheet of a workbook")
        add("--header-row", type=positive, metavar="N", help="the row that holds the headings")
        add("--repeats", choices=REPEAT_POLICIES, help="which counts when a judge scored twice")
        add("--skip-invalid", action="store_true", help="name faulty reviews and rank without them")

    def handle(self, *args: Any, file: Path, format: str, **options: Any) -> None:
        try:
            sheet = read_sheet(_read(file), Choices.among(options))
        except BadFile as refusal:
            lines = [f"{file} cannot be ranked as it is.", *abridged(refusal.problems)]
            raise CommandError("\n  ".join(lines)) from None
        for line in sheet.reading if options["verbosity"] else []:
            self.stderr.write(line, style_func=str)
        for warning in abridged(sheet.warnings):
            self.stderr.write(f"Warning: {warning}", style_func=self.style.WARNING)

        settings = {name: options[name] for name in ("method", "duplicates", "top", "seed")}
        results = Results(sheet, file.name, **settings)
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Redirected on Windows it would be a code page, which cannot hold every title.
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        writers = {
            "table": lambda: as_table(results, Console(force_terminal=self.stdout.isatty())),
            "csv": results.as_csv,
            "json": results.as_json,
            "html": results.as_html,
        }
        with suppress(BrokenPipeError):  # As after `| head`.
            self.stdout.write(writers[format](), ending="")


def natural(text: str) -> int:
    if int(text) < 0:
        raise ArgumentTypeError("must be 0 or more")
    return int(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be 1 or more")
    return int(text)


def _read(file: Path) -> bytes:
    """One byte past the limit is enough to refuse a file of any size."""
    if file == Path("-"):
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    return read_file(file, limit=MAX_BYTES)
