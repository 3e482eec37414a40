from typing import Any

from django.core.management.base import CommandError
from django.core.management.commands import migrate

from evenhand.ops.starting import one_at_a_time, unwritable_paths


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        if paths := unwritable_paths():
            raise CommandError(
                f"Cannot write to {paths[0]}. Run this as its owner, on a disk that takes writes."
            )
        with one_at_a_time():
            super().handle(*args, **options)
