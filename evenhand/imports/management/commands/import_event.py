import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.urls import reverse

from evenhand.core import commands
from evenhand.core.progress import progress_bar
from evenhand.core.tabular.reader import quoted
from evenhand.imports.dogfood import ImportResult
from evenhand.imports.from_disk import import_file
from evenhand.imports.options import ImportOptions
from evenhand.imports.report import ChangeKind, ImportReport, ItemType, changes_anything
from events.models import Event
from judging.scoresheets.arguments import add_options, answering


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
        add_options(parser, ImportOptions)

    def handle(self, *, file: Path, format: str, dry_run: bool, **given: Any) -> None:
        target = {"slug": given["event"], "visibility": given["visibility"], "dry_run": dry_run}

        def attempt(options: dict[str, Any]) -> ImportResult:
            with commands.open_file(file) as opened, progress_bar(file.name) as progress:
                commands.require_schema()
                return import_file(opened, options, **target, progress=progress)

        event, is_new, report = answering(self, given, attempt)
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
