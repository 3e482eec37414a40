from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.db import OperationalError

from evenhand.core import commands
from evenhand.core.progress import progress_bar
from evenhand.ops.restore import restore


class Command(commands.Command):
    help = "Fill a new installation from a backup, on either database, and verify its audit log."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="what `backup` wrote")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with progress_bar("Restoring") as progress:
                manifest = restore(file, progress)
        except (OSError, OperationalError) as error:
            raise CommandError(f"The restore did not finish: {error}") from None
        self.warn([f"The backup lacked the upload {name}." for name in manifest.missing_uploads])
        made_at = datetime.fromisoformat(manifest.made_at)
        self.stdout.write(f"Restored {manifest}, as of {made_at:%Y-%m-%d %H:%M:%S %Z}.")
        call_command("verify_audit", stdout=self.stdout)
