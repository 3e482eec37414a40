from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet


class PagedValues(Sequence[Any]):
    """A `values_list` for a paginator, counted without the joins that its columns need."""

    def __init__(self, rows: QuerySet[Any], *columns: Any) -> None:
        self.rows, self.columns = rows, columns

    def __len__(self) -> int:
        return self.rows.count()

    def __getitem__(self, part: Any) -> Any:
        return list(self.rows.values_list(*self.columns)[part])
