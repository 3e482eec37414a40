from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import OperationalError

from evenhand.core import commands
from evenhand.core.progress import progress_bar
from evenhand.ops.backup import back_up


class Command(commands.Command):
    help = "Write the database, the uploads and the keys to one ZIP file, while the portal runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a name that is not in use")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with progress_bar("Backing up") as progress:
                manifest = back_up(file, progress)
        except (OSError, OperationalError) as error:
            raise CommandError(f"No backup was made: {error}") from None
        self.warn([f"The upload {name} is missing." for name in manifest.missing_uploads])
        self.stdout.write(f"Wrote {manifest} to {file}. Keep it as secret as the database.")
