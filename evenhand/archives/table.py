"""The declaration of how one model is archived."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Field, Model, Q, QuerySet
from django.utils.translation import gettext as _

from audit.models import Chain
from events.models import Event, EventPart

# What the archive knows a row by: its `external_id`, or else its line.
Id = str | int
# While exporting, each model's ids by primary key.
Ids = Mapping[type[Model], Mapping[Any, Id]]
# While restoring, each model's rows by id.
Rows = Mapping[type[Model], Mapping[Id, Any]]
Column = Field[Any, Any]
Check = Callable[[Any, Rows], Iterator[str] | None]

# An archive holds one of each, so references to them go without saying.
SINGLE_ROW_MODELS = (Event, Chain)
MAX_LINE_BYTES = 4 * 2**20


@dataclass(frozen=True)
class ArchiveTable:
    name: str
    model: type[Model]
    # Named one by one, so that a new field is never exported before somebody has thought about it.
    columns: str = ""
    # The filter for an event's rows. By default, the shortest path of foreign keys to it.
    within: Callable[[Event], Q] | None = None
    # A restore keeps this order.
    order: str = "pk"
    # The fields that stay behind, each with the reason. They are restored with their defaults.
    left_out: Mapping[str, str] = field(default_factory=dict)
    # For a column that is newer than the archive, where the model's default would change the
    # event: what a line without it means.
    if_missing: Mapping[str, Callable[[dict[str, Any]], Any]] = field(default_factory=dict)
    json_types: Mapping[str, Any] = field(default_factory=dict)
    # An organizer's archive lacks these columns, and holds only the rows that pass the filter.
    private: str = ""
    for_organizers: Callable[[Event], Q] = lambda event: Q()
    # Yields, or raises as a Refusal, whatever the services would never have stored. It sees
    # unsaved rows, so it cannot query.
    check: Check | None = None
    # For what depends on the installation: rewrites a line, and a row that is about to be saved.
    on_export: Callable[[dict[str, Any], Ids], None] | None = None
    on_restore: Callable[[Any, Rows], None] | None = None
    # Works out columns that are not stored until a restore: their values, by the row's id.
    derived: Mapping[str, Callable[[Event], Mapping[str, Any]]] = field(default_factory=dict)
    max_line_bytes: int = MAX_LINE_BYTES

    @property
    def path(self) -> str:
        return f"tables/{self.name}.jsonl"

    @property
    def has_own_ids(self) -> bool:
        return issubclass(self.model, EventPart)

    @cached_property
    def fields(self) -> list[Column]:
        by_name = {column.name: column for column in self.model._meta.fields}
        return [by_name[name] for name in f"{self.columns} {self.private}".split()]

    @cached_property
    def implied(self) -> list[Column]:
        return [
            column
            for column in self.model._meta.fields
            if column.related_model in SINGLE_ROW_MODELS
        ]

    @cached_property
    def references(self) -> list[Column]:
        return [*self.implied, *(column for column in self.fields if column.is_relation)]

    def fields_for(self, *, organizer: bool) -> list[Column]:
        withheld = self.private.split() if organizer else []
        return [column for column in self.fields if column.name not in withheld]

    def rows_of(self, event: Event, *, organizer: bool) -> QuerySet[Any]:
        within = self.within(event) if self.within else Q((_path_to_event(self.model), event.pk))
        shown = self.for_organizers(event) if organizer else Q()
        return self.model._base_manager.filter(within, shown).order_by(self.order)


def _path_to_event(model: type[Model]) -> str:
    reached: list[tuple[type[Model], str]] = [(model, "")]
    for found, path in reached:
        if found is Event:
            return f"{path}pk"
        keys = (column for column in found._meta.fields if column.is_relation and not column.null)
        reached += [(related_model(key), f"{path}{key.name}__") for key in keys]
    raise TypeError(f"No required foreign key leads from {model.__name__} to its event.")


def related_model(column: Column) -> type[Model]:
    assert isinstance(column.related_model, type)
    return column.related_model


def event_of(rows: Rows) -> Event:
    event: Event = next(iter(rows[Event].values()))
    return event


def has_role(column: str, role: str) -> Callable[[Any, Rows], Iterator[str]]:
    def check(row: Any, rows: Rows) -> Iterator[str]:
        if getattr(row, column).role != role:
            yield _("Its %(column)s is no %(role)s.") % {"column": column, "role": role}

    return check
