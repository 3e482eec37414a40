from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from evenhand.archives.container import OpenArchive
from evenhand.archives.dogfood import export_dogfood, export_warnings
from evenhand.archives.exporting import ArchiveExport
from evenhand.core import commands
from evenhand.core.errors import TooLarge
from evenhand.core.progress import progress_bar
from evenhand.core.storage import atomic_write
from events.access import Access
from events.models import Event
from judging.models.rounds import FIRST_ROUND


class Command(commands.Command):
    help = "Write a whole event to a ZIP archive, which import_event restores. It may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the event's short name")
        parser.add_argument("--output", type=Path, required=True, metavar="FILE")
        kind = parser.add_mutually_exclusive_group()
        kind.add_argument(
            "--for-organizer",
            action="store_true",
            help="leave out what organizers may not see, such as teams' drafts",
        )
        kind.add_argument(
            "--dogfood",
            nargs="?",
            const=FIRST_ROUND,
            metavar="ROUND",
            help="write one round (default: the first) as a DOGFOOD file instead",
        )

    def handle(
        self, *, slug: str, output: Path, for_organizer: bool, dogfood: str | None, **options: Any
    ) -> None:
        commands.require_schema()
        event = Event.objects.filter(slug=slug).first()
        if event is None:
            raise CommandError(f"There is no event with the short name {slug}.")
        access = Access.for_operator(event)
        if dogfood:
            _write_file(output, [export_dogfood(access, round_id=dogfood)])
            self.warn(export_warnings(event.rounds.get(external_id=dogfood)))
            self.stdout.write(f"Wrote {event.name} to {output} as a DOGFOOD file.")
            return
        with progress_bar("Exporting") as progress:
            export = ArchiveExport(access, as_organizer=for_organizer, progress=progress)
            _write_file(output, export)
        self.warn([*export.warnings, *_limit_warnings(output)])
        counted = ["people", "projects", "reviews", "images"]
        counts = ", ".join(f"{export.counts[name]} {name}" for name in counted)
        self.stdout.write(f"Wrote {event.name} to {output}: {counts}.")


def _limit_warnings(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            OpenArchive(file)
    except TooLarge as refusal:
        return [f"{refusal} No installation will restore it: move it with `backup` instead."]
    return []


def _write_file(path: Path, chunks: Iterable[bytes]) -> None:
    if path.exists() and not path.is_file():
        raise CommandError(f"Cannot write {path}: it is not a plain file.")
    try:
        with atomic_write(path) as file:
            file.writelines(chunks)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
