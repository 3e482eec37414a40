"""The one matching of a table's columns to named fields, and its rows by those names."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median_low

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.tabular.findings import Answer, Findings, Question
from evenhand.core.tabular.headings import heading_matches
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.tabular.table import NO_COLUMN, ROWS_SAMPLED, HeadedTable, find_by_name


class ColumnSpec:
    """A field that a column may hold, with the patterns of its headings, surest first.

    `holds` has to accept a sample of the column's cells. Two columns that group the rows alike
    are equally good for a field that `is_key`.
    """

    def __init__(
        self,
        label: StrOrPromise,
        *headings: str,
        required: bool = False,
        is_key: bool = False,
        holds: Callable[[list[str]], bool] = lambda cells: True,
    ) -> None:
        self.label, self.headings, self.required = label, headings, required
        self.is_key, self.holds = is_key, holds


TOTAL = re.compile(r"(grand )?(total|sum|count)s?\b[\W\d]*", re.IGNORECASE)
NOTE = re.compile(
    r"[*#] |(notes?|source):|(exported|generated|printed|downloaded)\b", re.IGNORECASE
)
Cells = Mapping[str, str]


@dataclass
class MappedTable:
    """A table, and the column that holds each field."""

    fields: Mapping[str, ColumnSpec]
    table: HeadedTable
    columns: dict[str, int] = field(default_factory=dict)
    groups: dict[str, list[int]] = field(default_factory=dict)  # Fields of several columns.
    question: Question | None = None  # The first doubt. Nothing is read until it is settled.

    def match(self, chosen: Mapping[str, str], taken: Collection[int] = ()) -> None:
        """Find each field's column: as the organizer chose, or else as the headings make plain."""
        for name, spec in self.fields.items():
            if chosen.get(name, NO_COLUMN).lower() != NO_COLUMN:
                self.columns[name] = find_by_name(chosen[name], self.table.headings, spec.label)
        patterns = [(n, p) for n in self.fields if n not in chosen for p in self.fields[n].headings]
        # A word found somewhere in a heading counts for less than any whole heading.
        for name, pattern in sorted(patterns, key=lambda pair: pair[1].startswith(".*")):
            if name not in self.columns:
                self._take(name, [c for c in self.headed(pattern) if c not in taken])
        self.columns = {name: self.columns[name] for name in self.fields if name in self.columns}
        for name, spec in self.fields.items():
            if spec.required and name not in self.columns:
                self.ask_for(name, self.headed(".*"))

    def _take(self, name: str, headed: list[int]) -> None:
        spec = self.fields[name]
        samples = {c: sample for c in headed if spec.holds(sample := self.table.sample(c))}
        if samples:
            self.columns[name] = next(iter(samples))
        groups = set(zip(*samples.values(), strict=True))
        is_alike = spec.is_key and all(len(set(s)) == len(groups) for s in samples.values())
        if len(samples) > 1 and not is_alike:
            self.ask_for(name, list(samples), _("More than one column could be “{field}”."))

    def headed(self, pattern: str) -> list[int]:
        """Return the columns with such a heading that no field has yet."""
        used, headings = self.uses(), enumerate(self.table.headings)
        return [c for c, text in headings if c not in used and heading_matches(text, pattern)]

    def ask(self, text: StrOrPromise, answers: Mapping[str, Answer]) -> None:
        self.question = self.question or Question(str(text), answers)

    def ask_for(self, name: str, columns: list[int], text: StrOrPromise = "") -> None:
        """Ask which of these columns holds a field."""
        text = text or _("No column is known to hold “{field}”.")
        self.ask(
            f"{text.format(field=self.fields[name].label)} {_('Which is it?')}",
            {self.table.shown(c): {"columns": {name: f"#{c + 1}"}} for c in columns},
        )

    def raise_question(self) -> None:
        if self.question:
            raise self.question

    def uses(self) -> dict[int, str]:
        """Return what each column is taken for."""
        return dict(self._every_use())

    def _every_use(self) -> list[tuple[int, str]]:
        groups = [*((name, [c]) for name, c in self.columns.items()), *self.groups.items()]
        return [(c, str(self.fields[name].label)) for name, group in groups for c in group]

    def unused(self) -> list[str]:
        table, free = self.table, self.headed(".*")
        return [table.label(c) for c in free if table.headings[c] or any(table.sample(c))]

    def rows(self, findings: Findings, *, ragged: bool = False) -> Iterator[tuple[int, Cells]]:
        """Yield each row's number, and a cell for every field that has a column."""
        width, body = len(self.table.headings), self.table.body
        usual = median_low([row.filled for row in body[:ROWS_SAMPLED]] or [0])
        self.raise_question()
        for number, cells in body:
            if _is_note_or_total(cells, is_wide=usual > 2):
                note, first = _("Row {row} ({text}) is a note or a total. Left out."), cells[0]
                findings.warnings.append(note.format(row=number, text=quoted(first)))
            elif any(cells[width:]) and not ragged:
                findings.too_wide(number)
            else:
                yield (
                    number,
                    {n: cells[c] if c < len(cells) else "" for n, c in self.columns.items()},
                )

    def describe(self) -> list[str]:
        """Return the mapping in words, so that a wrong guess is seen."""
        names: dict[str, list[str]] = {}
        for column, use in self._every_use():
            names.setdefault(use, []).append(self.table.label(column))
        names[str(_("Not used"))] = self.unused()
        return [f"{use}: {listed(texts, limit=30)}" for use, texts in names.items() if texts]


def _is_note_or_total(cells: list[str], *, is_wide: bool) -> bool:
    first, rest = cells[0], "".join(cells[1:])
    if TOTAL.fullmatch(first):
        return not re.search(r"[^\W\d]", rest)
    is_alone = is_wide and len(cells) == 1 and "@" not in first
    return is_alone or (not rest and bool(NOTE.match(first)))
