from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.urls import reverse

from evenhand.core import commands
from evenhand.core.tables import MAX_BYTES
from evenhand.portal.services.importing import import_event
from events.models import Event
from judging.sheets.dogfood import read_dogfood


class Command(commands.Command):
    help = "Load an event from a DOGFOOD file, all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--visibility",
            choices=Event.Visibility.values,
            default=Event.Visibility.DRAFT.value,
            help="who can see the event (default: draft, which is only its own people)",
        )

    def handle(self, *, file: Path, visibility: str, **options: Any) -> None:
        parsed = read_dogfood(commands.read_file(file, limit=MAX_BYTES))
        commands.require_schema()
        imported = import_event(parsed, visibility=visibility)
        event = imported.event
        if not imported.created:
            self.stdout.write(f"{event.slug} is already here from this file. Nothing changed.")
            return
        self.warn(imported.warnings)
        self.stdout.write(
            f"Imported {event.name} as {event.slug} ({visibility}): {len(parsed.tracks)} tracks, "
            f"{len(parsed.judges)} judges, {len(parsed.teams)} teams, "
            f"{len(parsed.projects)} projects, {len(parsed.scores)} reviews.\n"
            f"Carry on as a site admin at "
            f"{settings.BASE_URL}{reverse('admin:overview', args=[event.slug])}"
        )
