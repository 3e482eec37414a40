"""Serializers that read a list's fields straight from columns, several times faster than from
model instances.

Fields that are not columns are listed in `computed`. `compute` sets them for a whole page, and
finds the columns named in `needs` in its rows too.
"""

from functools import cache
from typing import Any, ClassVar, TypeVar

from django.db.models import QuerySet
from rest_framework import serializers

from evenhand.core.paging import PagedValues
from events.access import Access

Instance = TypeVar("Instance")
Row = dict[str, Any]


class ColumnSerializer(serializers.Serializer[Instance]):
    # No docstring, which subclasses would inherit as their description in the OpenAPI document.
    computed: ClassVar[tuple[str, ...]] = ()
    needs: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def compute(cls, rows: list[Row], access: Access) -> None:
        pass

    @classmethod
    def paged_values(cls, rows: QuerySet[Any]) -> PagedValues:
        return PagedValues(rows.prefetch_related(None), *_layout(cls)[1].values())

    @classmethod
    def represent(cls, page: list[Any], access: Access) -> list[Row]:
        """Turn a page of `paged_values` into the response's rows."""
        names, columns = _layout(cls)
        rows = [dict(zip(columns, values, strict=True)) for values in page]
        cls.compute(rows, access)
        return [{name: row[name] for name in names} for row in rows]


@cache
def _layout(serializer: type[ColumnSerializer[Any]]) -> tuple[list[str], dict[str, str]]:
    """Return the response's fields, and the column for each name in a row."""
    fields = {name: field for name, field in serializer().fields.items() if not field.write_only}
    columns = {
        name: "__".join(field.source_attrs)
        for name, field in fields.items()
        if name not in serializer.computed
    }
    return list(fields), {name: name for name in serializer.needs} | columns
