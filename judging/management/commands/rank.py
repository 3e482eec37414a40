import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import abridged
from judging.scoresheets.arguments import add_options, answering, at_least, read_argument
from judging.scoresheets.options import RankOptions
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import read_sheet
from judging.scoresheets.source import SourceFile
from judging.scoresheets.terminal import as_table


class Command(BaseCommand):
    help = "Ranks scores or comparisons (CSV, XLSX or DOGFOOD JSON), with no event or database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the scores, or - for standard input")
        parser.add_argument("--format", choices=("table", "csv", "json", "html"), default="table")
        parser.add_argument("--seed", type=at_least(0), help="for the draws behind ranges and odds")
        add_options(parser, RankOptions)

    def handle(self, *args: Any, file: Path, format: str, **options: Any) -> None:
        data = read_argument(file)

        def read(given: dict[str, Any]) -> SheetResults:
            chosen = RankOptions.from_mapping(given)
            return SheetResults(
                read_sheet(SourceFile.open(data, **given), chosen), file.name, chosen
            )

        try:
            sheet = (results := answering(self, options, read)).sheet
        except BadFile as refusal:
            lines = [f"{file} cannot be ranked as it is.", *abridged(refusal.problems)]
            raise CommandError("\n  ".join(lines)) from None
        for line in sheet.reading if options["verbosity"] else []:
            self.stderr.write(line, style_func=str)
        if sheet.is_pairwise and results.options.method != RankOptions.method:
            raise CommandError("--method is for marks. Comparisons are ranked by Bradley-Terry.")
        for warning in abridged(sheet.warnings):
            self.stderr.write(f"Warning: {warning}", style_func=self.style.WARNING)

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
