"""The writes that an import needs, collected unsaved so that a preview shows exactly them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from django.db.models import Model

from audit.services import Log
from evenhand.archives.writing import insert_rows
from evenhand.core.progress import Progress, StepCounter
from evenhand.imports.batch import Batch
from evenhand.imports.options import ImportOptions
from evenhand.imports.planning.existing import ExistingRows
from evenhand.imports.report import ReportBuilder
from events.access import Access
from events.models import EventPart, Person, Prize, Track
from judging.models import Comparison, ConflictOfInterest, Review, Revision, Round
from submissions.models import Membership, Project, ProjectVersion, Ruling, Team

Row = TypeVar("Row", bound=Model)
Step = Callable[[Log], object]

JudgeTrack, ProjectPrize = Person.tracks.through, Project.prizes.through
# Each comes after those that it points at.
SAVE_ORDER: list[Any] = [
    *(Track, Prize, Person, JudgeTrack, Team, Membership),
    *(Project, ProjectVersion, ProjectPrize, Ruling),
    *(Review, Revision, Comparison, ConflictOfInterest),
]
ROWS_PER_STEP = 1000


class ImportPlan:
    def __init__(
        self, access: Access, batch: Batch, options: ImportOptions, first_round: Round | None
    ):
        self.access, self.event = access, access.event
        self.first_round = first_round  # Of a new event, which is yet to be stored.
        self.batch, self.options = batch, options
        self.existing, self.report = ExistingRows(access.event), ReportBuilder(batch.findings)
        self.before_save: list[Step] = []
        self.after_save: list[Step] = []
        self._new: dict[type[Model], list[Any]] = defaultdict(list)
        self._removed: dict[type[Model], list[int]] = defaultdict(list)
        self._changed: dict[type[Model], dict[int, Any]] = defaultdict(dict)
        self._fields: dict[type[Model], set[str]] = defaultdict(set)

    def add(self, row: Row) -> Row:
        self._new[type(row)].append(row)
        return row

    def added(self, model: type[Row]) -> list[Row]:
        return self._new[model]

    def update(self, row: Model, **values: Any) -> list[str]:
        """Set the values that differ, and return their names."""
        changed = {name: value for name, value in values.items() if getattr(row, name) != value}
        if changed:
            self.overwrite(row, **changed)
        return list(changed)

    def overwrite(self, row: Model, **values: Any) -> None:
        for name, value in values.items():
            setattr(row, name, value)
        if row.pk:
            self._changed[type(row)][row.pk] = row
            self._fields[type(row)].update(values)

    def updated(self, model: type[Row]) -> list[Row]:
        return list(self._changed[model].values())

    def remove(self, model: type[Model], key: int) -> None:
        self._removed[model].append(key)

    def save(self, log: Log, progress: Progress) -> None:
        rows = [*self._new.values(), *self._changed.values()]
        steps = StepCounter(progress, sum(map(len, rows)))
        for step in self.before_save:
            step(log)
        for model in SAVE_ORDER:
            for keys in _chunks(self._removed[model]):
                model.objects.filter(pk__in=keys).delete()
            # An upsert, because bulk_update builds a CASE for every row and field.
            upsert = {"update_conflicts": True, "unique_fields": ["id"]}
            for chunk in _chunks(self.updated(model)):
                model.objects.bulk_create(chunk, **upsert, update_fields=self._fields[model])
                steps.advance(len(chunk))
            for chunk in _chunks(self._new[model]):
                insert_rows(model, chunk, event_id=self.event.pk)
                steps.advance(len(chunk))
        for step in self.after_save:
            step(log)


class BasePlanner:
    """The base of the classes that each plan one kind of row."""

    def __init__(self, plan: ImportPlan) -> None:
        self.plan, self.event, self.options = plan, plan.event, plan.options
        self.existing, self.report = plan.existing, plan.report


class LinkPlanner:
    """Plans the rows of a many-to-many table, whose columns are `owner` and `target`."""

    def __init__(self, plan: ImportPlan, through: Any, owner: str, target: str) -> None:
        self.plan, self.through, self.owner, self.target = plan, through, owner, target
        self.stored: dict[int, dict[str, int]] = defaultdict(dict)
        links = through.objects.filter(**{f"{owner}__event": plan.event})
        for pk, owner_pk, key in links.values_list("pk", owner, f"{target}__external_id"):
            self.stored[owner_pk][key] = pk

    def set(self, row: Model, targets: Iterable[EventPart]) -> bool:
        """Link the row to just these targets, and return whether that is a change."""
        before, wanted = self.stored.get(row.pk, {}), {t.external_id: t for t in targets}
        for key in [key for key in wanted if key not in before]:
            self.plan.add(self.through(**{self.owner: row, self.target: wanted[key]}))
        for key in before.keys() - wanted:
            self.plan.remove(self.through, before[key])
        return before.keys() != wanted.keys()


def _chunks(rows: list[Any]) -> Iterator[list[Any]]:
    return (rows[start : start + ROWS_PER_STEP] for start in range(0, len(rows), ROWS_PER_STEP))
