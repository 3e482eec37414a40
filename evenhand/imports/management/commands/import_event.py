import json
from argparse import ArgumentTypeError
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.urls import reverse

from evenhand.core import commands
from evenhand.core.progress import progress_bar
from evenhand.core.tabular.reader import quoted
from evenhand.imports.from_disk import import_file
from evenhand.imports.options import ImportOptions
from evenhand.imports.report import ChangeKind, ImportReport, ItemType, changes_anything
from events.models import Event
from judging.scoresheets.arguments import add_reading_arguments, read_argument
from judging.scoresheets.layouts import KINDS


class Command(commands.Command):
    help = (
        "Import a Devpost, Gavel, Jury or DOGFOOD file, an archive, or a sheet of judges, teams, "
        "projects or scores, all or nothing."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        add("--event", metavar="SLUG", help="the event to update, or to create as a draft")
        add("--dry-run", action="store_true", help="say what would happen, and write nothing")
        add("--format", choices=("text", "json"), default="text")
        add(
            "--visibility",
            choices=Event.Visibility.values,
            help="who can see a new event (default: draft, which is only its own people)",
        )
        add = parser.add_argument_group("answering an import's questions").add_argument
        add("--kind", choices=KINDS, help="what the file holds, if its headings do not say")
        add(
            "--column",
            type=field_and_column,
            action="append",
            default=[],
            metavar="FIELD=COLUMN",
            help="where a list has a field, such as email=Courriel",
        )
        add("--prize", action="append", dest="prizes", metavar="NAME", help="a prize's whole name")
        add("--round", help="the round for scores or comparisons; a new name adds a round")
        add("--add-missing", action="store_true", help="add projects, judges and tracks not found")
        add("--confirm-order", action="store_true", help="Gavel's ids follow its uploads' rows")
        add("--invite", action="store_true", help="mail new judges their invitations")
        add_reading_arguments(parser)

    def handle(self, *, file: Path, format: str, dry_run: bool, **given: Any) -> None:
        options = ImportOptions.from_mapping({**given, "columns": dict(given["column"])})
        lists = {name: read_argument(given[name]) for name in ("project_list", "judge_list")}
        with commands.open_file(file) as opened, progress_bar(file.name) as progress:
            commands.require_schema()
            target = {"slug": given["event"], "visibility": given["visibility"]}
            event, is_new, report = import_file(
                opened, lists, options, **target, dry_run=dry_run, progress=progress
            )
        if format == "json":
            facts = {"event": event.slug, "event_is_new": is_new, "dry_run": dry_run}
            # Whoever reads only the warnings must not miss the questions.
            warnings = report["questions"] + report["warnings"]
            self.stdout.write(json.dumps({**facts, **report, "warnings": warnings}))
            return
        for line in report["reading"] if given["verbosity"] else []:
            self.stderr.write(line, style_func=str)
        self.warn(report["warnings"])
        for line in _summary(event, report, is_new=is_new, dry_run=dry_run):
            self.stdout.write(line)


def _summary(event: Event, report: ImportReport, *, is_new: bool, dry_run: bool) -> Iterator[str]:
    for tally in report["tallies"]:
        counts: Mapping[str, Any] = tally
        outcomes = (f"{counts[o]:,} {o.label.lower()}" for o in ChangeKind if counts[o])
        yield f"{ItemType(tally['thing']).label}: {', '.join(outcomes)}"
        for change in report["changes"] if dry_run else []:
            if change["thing"] == tally["thing"]:
                name = quoted(change["name"], limit=120)
                yield f"  {change['outcome']} {name} {change['detail']}".rstrip()
    yield from (f"Question: {question}" for question in report["questions"])
    size = f"{report['counts']['projects']:,} projects and {report['counts']['people']:,} people"
    if dry_run:
        into = "a new event" if is_new else event.slug
        yield f"A dry run for {into}, with {size}. Nothing was written."
    elif is_new:
        yield f"Imported {event.name} as {event.slug} ({event.visibility}), with {size}."
        overview = reverse("admin:overview", args=[event.slug])
        yield f"Carry on as a site admin at {settings.BASE_URL}{overview}"
    elif changes_anything(report):
        yield f"Updated {event.slug}."
    else:
        yield f"{event.slug} has all of this file already. Nothing changed."


def field_and_column(text: str) -> tuple[str, str]:
    field, _equals, column = text.partition("=")
    if not column:
        raise ArgumentTypeError("write it as FIELD=COLUMN")
    return field, column
