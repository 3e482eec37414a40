"""Django's PostgreSQL backend, which also works behind a pooler such as PgBouncer."""

from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper


class DatabaseWrapper(base.DatabaseWrapper):
    # Whether plans and cursors outlast a transaction. A pooler gives each any free session.
    has_own_session = False

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # A pooler greets its clients with a process id of its own making.
        [process] = self.connection.execute("SELECT pg_backend_pid()").fetchone()
        self.has_own_session = process == self.connection.info.backend_pid

    def chunked_cursor(self) -> CursorWrapper:
        self.ensure_connection()
        return super().chunked_cursor() if self.has_own_session else self.cursor()
