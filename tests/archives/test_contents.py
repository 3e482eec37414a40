"""Nothing that is stored can be forgotten by the archive, or leave in it unasked."""

import pytest
from django.apps import apps
from django.db.models import JSONField

from evenhand.archives.contents import LEFT_OUT, TABLES


def test_every_model_is_either_archived_or_left_out_with_a_reason():
    stored = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
    archived = [table.model._meta.label for table in TABLES]
    left_out = " ".join(LEFT_OUT.values()).split()
    assert sorted(archived + left_out) == sorted(model._meta.label for model in stored)


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_every_column_is_either_archived_or_left_out_with_a_reason(table):
    meta = table.model._meta
    keys = {"id", "external_id"} if table.has_own_ids else {"id"} & {meta.pk.name}
    declared = [column.name for column in table.fields + table.implied] + list(table.left_out)
    assert sorted([*keys, *declared]) == sorted(column.name for column in meta.fields)
    assert set(table.json_types) == {c.name for c in table.fields if isinstance(c, JSONField)}
