from pathlib import Path
from typing import Any, BinaryIO, Literal

from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from evenhand.core.errors import BadFile, Refusal


class Command(BaseCommand):
    """A command that reports a refusal as a plain message, without a traceback."""

    # They would load every view, which takes half as long again as all the rest.
    requires_system_checks: Literal["__all__"] | list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except BadFile as bad:
            lines = "".join(f"\n  {problem}" for problem in bad.problems)
            raise CommandError(f"Nothing was loaded, because of these problems:{lines}") from None
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None

    def warn(self, warnings: list[str]) -> None:
        for warning in warnings:
            self.stderr.write(f"Note: {warning}", self.style.WARNING)


def require_schema() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("The database is not set up. Run the `migrate` command first.")


def read_file(path: Path, *, limit: int) -> bytes:
    """Read at most one byte more than `limit`, which is enough for the reader to refuse it."""
    with open_file(path) as file:
        return file.read(limit + 1)


def open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
