"""Lets a test undo what it wrote, or start again on an empty site."""

from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction

from audit import triggers
from events.cache import clear_caches
from tests.archives.zips import restore


@contextmanager
def undone():
    with transaction.atomic():
        clear_caches()
        try:
            yield
        finally:
            clear_caches()
        transaction.set_rollback(True)


def restore_on_an_empty_site(archive):
    kept = ("auth", "contenttypes")
    models = apps.get_models(include_auto_created=True)
    tables = {model._meta.db_table for model in models if model._meta.app_label not in kept}
    triggers.remove(connection)
    with connection.cursor() as cursor:
        for table in sorted(tables):
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
    triggers.install(connection)
    clear_caches()
    restore(archive)
