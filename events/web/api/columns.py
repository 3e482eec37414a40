"""Cheap lists. Making model instances, then taking them apart field by field, costs several times
as much as reading a page."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, TypeVar

from django.db.models import QuerySet
from rest_framework import serializers

from events.access import Access

Instance = TypeVar("Instance")
Row = dict[str, Any]


class ColumnSerializer(serializers.Serializer[Instance]):
    """`Endpoint.page` reads each field straight from the column that its `source` names.

    Fields that are not columns are listed in `computed`. `compute` sets them for a whole page, and
    finds the columns named in `needs` in its rows too.
    """

    computed: ClassVar[tuple[str, ...]] = ()
    needs: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def compute(cls, rows: list[Row], access: Access) -> None:
        pass


class ColumnRows(Sequence[Any]):
    """For a paginator, whose count then needs none of the columns' joins."""

    def __init__(self, rows: QuerySet[Any], shape: type[ColumnSerializer[Any]], access: Access):
        self.rows, self.shape, self.access = rows, shape, access

    def __len__(self) -> int:
        return self.rows.count()

    def __getitem__(self, part: Any) -> Any:
        names, columns = _layout(self.shape)
        values = self.rows.prefetch_related(None).values_list(*columns.values())[part]
        rows = [dict(zip(columns, row, strict=True)) for row in values]
        self.shape.compute(rows, self.access)
        return [{name: row[name] for name in names} for row in rows]


@cache
def _layout(shape: type[ColumnSerializer[Any]]) -> tuple[list[str], dict[str, str]]:
    """The answer's fields, and the column for each name in a row."""
    fields = {name: field for name, field in shape().fields.items() if not field.write_only}
    columns = {
        name: "__".join(field.source_attrs)
        for name, field in fields.items()
        if name not in shape.computed
    }
    return list(fields), {name: name for name in shape.needs} | columns
