"""The writes that an import needs, held back so that the preview and the import are one thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from django.db.models import Model

from audit.services import Log
from evenhand.core.hashing import canonical_json, sha256
from evenhand.core.progress import Progress, StepCounter
from evenhand.core.tabular.findings import Findings, abridged
from evenhand.imports.report import Change, ChangeCounts, ChangeKind, ImportReport, Thing
from events.access import Access
from events.models import Person, Prize, Track
from judging.models import Comparison, ConflictOfInterest, Review, Revision
from submissions.models import Membership, Project, ProjectVersion, Ruling, Team

Row = TypeVar("Row", bound=Model)
Step = Callable[[Log], object]

Coverage, Candidacy = Person.tracks.through, Project.prizes.through
# Each comes after those that it points at.
ORDER: list[Any] = [
    *(Track, Prize, Person, Coverage, Team, Membership),
    *(Project, ProjectVersion, Candidacy, Ruling),
    *(Review, Revision, Comparison, ConflictOfInterest),
]
ROWS_PER_STEP = 1000
CHANGES_LISTED = 50


class ImportPlan:
    def __init__(self, access: Access, findings: Findings, *, is_new_event: bool) -> None:
        self.access, self.event, self.findings = access, access.event, findings
        self.is_new_event = is_new_event
        self.beforehand: list[Step] = []
        self.afterwards: list[Step] = []
        self._new: dict[type[Model], list[Any]] = defaultdict(list)
        self._gone: dict[type[Model], list[int]] = defaultdict(list)
        self._changed: dict[type[Model], dict[int, Any]] = defaultdict(dict)
        self._fields: dict[type[Model], set[str]] = defaultdict(set)
        self._counts: Counter[tuple[Thing, ChangeKind]] = Counter()
        self._changes: list[Change] = []

    def add(self, row: Row) -> Row:
        self._new[type(row)].append(row)
        return row

    def added(self, model: type[Row]) -> list[Row]:
        return self._new[model]

    def update(self, row: Model, **values: Any) -> list[str]:
        """Returns the names of the values that differ."""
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
        self._gone[model].append(key)

    def tell(self, thing: Thing, outcome: ChangeKind, name: object, detail: object = "") -> None:
        self._counts[thing, outcome] += 1
        if outcome != ChangeKind.UNCHANGED and self._counts[thing, outcome] <= CHANGES_LISTED:
            self._changes.append(
                Change(thing=thing.value, outcome=outcome.value, name=str(name), detail=str(detail))
            )

    def tell_changes(self, thing: Thing, name: object, changed: list[str]) -> None:
        outcome = ChangeKind.CHANGED if changed else ChangeKind.UNCHANGED
        self.tell(thing, outcome, name, ", ".join(changed))

    def warn(self, text: str) -> None:
        self.findings.warnings.append(text)

    def ask(self, text: str) -> None:
        self.findings.problems.append(text)

    def count(self, thing: Thing, *outcomes: ChangeKind) -> int:
        return sum(self._counts[thing, outcome] for outcome in outcomes)

    def report(self, reading: list[str]) -> ImportReport:
        brought = (ChangeKind.CREATED, ChangeKind.CHANGED, ChangeKind.UNCHANGED)
        counts = {thing.value: self.count(thing, *brought) for thing in Thing}
        counts["people"] = counts[Thing.JUDGES] + counts[Thing.PARTICIPANTS]
        report = ImportReport(
            reading=[str(line) for line in reading],
            counts=counts,
            tallies=[self._tally(thing) for thing in Thing if self.count(thing, *ChangeKind)],
            changes=sorted(self._changes, key=lambda change: Thing.values.index(change["thing"])),
            questions=abridged(sorted(dict.fromkeys(self.findings.problems), key=_row_named)),
            warnings=abridged(list(dict.fromkeys(self.findings.warnings))),
            digest="",
        )
        report["digest"] = sha256(canonical_json(report))
        return report

    def save(self, log: Log, progress: Progress) -> None:
        rows = [*self._new.values(), *self._changed.values()]
        steps = StepCounter(progress, sum(map(len, rows)))
        for step in self.beforehand:
            step(log)
        for model in ORDER:
            for keys in _chunks(self._gone[model]):
                model.objects.filter(pk__in=keys).delete()
            # An upsert, because bulk_update builds a CASE for every row and field.
            upsert = {"update_conflicts": True, "unique_fields": ["id"]}
            for chunk in _chunks(self.updated(model)):
                model.objects.bulk_create(chunk, **upsert, update_fields=self._fields[model])
                steps.advance(len(chunk))
            for chunk in _chunks(self._new[model]):
                model.objects.bulk_create(chunk)
                steps.advance(len(chunk))
        for step in self.afterwards:
            step(log)

    def _tally(self, thing: Thing) -> ChangeCounts:
        created, changed, unchanged, skipped = (
            self.count(thing, outcome) for outcome in ChangeKind
        )
        return ChangeCounts(
            thing=thing.value,
            created=created,
            changed=changed,
            unchanged=unchanged,
            skipped=skipped,
        )


def _row_named(message: str) -> int:
    """Reading and planning each go through the rows, and their messages belong side by side."""
    return int(match[1]) if (match := re.match(r"\w+ (\d{1,7})\b", message)) else 0


def _chunks(rows: list[Any]) -> Iterator[list[Any]]:
    return (rows[start : start + ROWS_PER_STEP] for start in range(0, len(rows), ROWS_PER_STEP))
