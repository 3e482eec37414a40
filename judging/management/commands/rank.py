import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import abridged
from judging.engine import DUPLICATE_POLICIES, METHODS
from judging.scoresheets.arguments import (
    add_reading_arguments,
    non_negative,
    positive,
    read_argument,
)
from judging.scoresheets.comparisons import NameLists
from judging.scoresheets.options import ReadOptions
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import read_sheet
from judging.scoresheets.terminal import as_table


class Command(BaseCommand):
    help = "Ranks scores or comparisons (CSV, XLSX or DOGFOOD JSON), with no event or database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the scores, or - for standard input")
        parser.add_argument("--format", choices=("table", "csv", "json", "html"), default="table")

        add = parser.add_argument_group("ranking").add_argument
        add("--method", choices=METHODS, default=SheetResults.method, help="default: %(default)s")
        add(
            "--top",
            type=positive,
            default=SheetResults.top,
            help="prize places (default: %(default)s)",
        )
        add(
            "--duplicates",
            choices=DUPLICATE_POLICIES,
            default=SheetResults.duplicates,
            help="for a project sent in twice (default: %(default)s)",
        )
        add(
            "--seed",
            type=non_negative,
            default=SheetResults.seed,
            help="for the draws behind ranges and odds",
        )
        add_reading_arguments(parser)

    def handle(self, *args: Any, file: Path, format: str, **options: Any) -> None:
        try:
            lists = NameLists.open(
                *(read_argument(options[f"{of}_list"]) for of in ("project", "judge"))
            )
            sheet = read_sheet(read_argument(file), ReadOptions.from_mapping(options), lists)
        except BadFile as refusal:
            lines = [f"{file} cannot be ranked as it is.", *abridged(refusal.problems)]
            raise CommandError("\n  ".join(lines)) from None
        for line in sheet.reading if options["verbosity"] else []:
            self.stderr.write(line, style_func=str)
        if sheet.is_pairwise and options["method"] != SheetResults.method:
            raise CommandError("--method is for marks. Comparisons are ranked by Bradley-Terry.")
        for warning in abridged(sheet.warnings):
            self.stderr.write(f"Warning: {warning}", style_func=self.style.WARNING)

        settings = {name: options[name] for name in ("method", "duplicates", "top", "seed")}
        results = SheetResults(sheet, file.name, **settings)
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
