"""Triggers with which the database itself keeps the log append-only.

SQLite drops a table's triggers when a migration rebuilds it, so such a migration has to call
`install` again.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

MESSAGE = "The audit log is append-only"

SQLITE = {
    "audit_entry_no_update": "BEFORE UPDATE ON audit_entry",
    "audit_entry_no_delete": "BEFORE DELETE ON audit_entry",
    # INSERT OR REPLACE removes the old row without firing the delete trigger.
    "audit_entry_no_replace": """BEFORE INSERT ON audit_entry WHEN EXISTS (
        SELECT 1 FROM audit_entry
        WHERE id = NEW.id OR (chain_id = NEW.chain_id AND number = NEW.number))""",
}
POSTGRESQL = "audit_entry_append_only"


def missing(connection: BaseDatabaseWrapper) -> list[str]:
    if connection.vendor == "sqlite":
        wanted, present = set(SQLITE), "SELECT name FROM sqlite_master WHERE type = 'trigger'"
    else:
        wanted = {POSTGRESQL}
        present = "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')"
    with connection.cursor() as cursor:
        cursor.execute(present)
        return sorted(wanted - {name for (name,) in cursor.fetchall()})


def install(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for name, when in SQLITE.items():
                cursor.execute(
                    f"CREATE TRIGGER IF NOT EXISTS {name} {when} "
                    f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
                )
        else:
            cursor.execute(
                "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql "
                f"AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{MESSAGE}'; "
                "END $$"
            )
            # Per statement, because TRUNCATE fires no row triggers.
            cursor.execute(
                f"CREATE OR REPLACE TRIGGER {POSTGRESQL} "
                "BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entry "
                "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()"
            )


def remove(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for name in SQLITE:
                cursor.execute(f"DROP TRIGGER IF EXISTS {name}")
        else:
            cursor.execute("DROP FUNCTION IF EXISTS audit_refuse CASCADE")
