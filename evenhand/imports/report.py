"""The report of what an import will do or has done, for the page, the API and the command."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypedDict

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from evenhand.core.hashing import canonical_json, sha256
from evenhand.core.tabular.findings import Findings, abridged

CHANGES_LISTED = 50


class ItemType(TextChoices):
    PROJECTS = "projects", _("Projects")
    TEAMS = "teams", _("Teams")
    PARTICIPANTS = "participants", _("Participants")
    JUDGES = "judges", _("Judges")
    TRACKS = "tracks", _("Tracks")
    PRIZES = "prizes", _("Prizes")
    ROUNDS = "rounds", _("Rounds")
    REVIEWS = "reviews", _("Reviews")
    COMPARISONS = "comparisons", _("Comparisons")
    CONFLICTS = "conflicts", _("Conflicts of interest")


class ChangeKind(TextChoices):
    CREATED = "created", _("Created")
    CHANGED = "changed", _("Changed")
    UNCHANGED = "unchanged", _("Already here")
    SKIPPED = "skipped", _("Skipped")


class ChangeCounts(TypedDict):
    thing: str
    created: int
    changed: int
    unchanged: int
    skipped: int


class Change(TypedDict):
    thing: str
    outcome: str
    name: str
    detail: str


class ImportReport(TypedDict):
    reading: list[str]
    counts: dict[str, int]  # What the file brings, whether it is new or not.
    tallies: list[ChangeCounts]
    changes: list[Change]  # The first few of each thing and outcome.
    questions: list[str]  # While there is one, nothing can be imported.
    warnings: list[str]
    digest: str  # Changes if any of the above does.


class ReportBuilder:
    """Collects what a plan does to each item. Messages are templates for `str.format`."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self._counts: Counter[tuple[str, str]] = Counter()
        self._changes: list[Change] = []

    def add(self, item: ItemType, kind: ChangeKind, name: object, detail: object = "") -> None:
        self._counts[item, kind] += 1
        if kind != ChangeKind.UNCHANGED and self._counts[item, kind] <= CHANGES_LISTED:
            self._changes.append(
                Change(thing=item.value, outcome=kind.value, name=str(name), detail=str(detail))
            )

    def created(self, item: ItemType, name: object, detail: object = "") -> None:
        self.add(item, ChangeKind.CREATED, name, detail)

    def skipped(self, item: ItemType, name: object, detail: object = "") -> None:
        self.add(item, ChangeKind.SKIPPED, name, detail)

    def matched(self, item: ItemType, name: object, changes: Sequence[str] = ()) -> None:
        """Count an item that the event has already, as changed or as unchanged."""
        kind = ChangeKind.CHANGED if changes else ChangeKind.UNCHANGED
        self.add(item, kind, name, ", ".join(changes))

    def warn(self, message: str, **values: object) -> None:
        self.findings.warnings.append(message.format(**values))

    def ask(self, message: str, **values: object) -> None:
        """Add a question, which stops the import until it is answered."""
        self.findings.problems.append(message.format(**values))

    def invalid(self, message: str, **values: object) -> None:
        """Add a question about one row, or a warning if invalid rows are to be skipped."""
        self.findings.invalid(message.format(**values))

    def build(self, reading: list[str]) -> ImportReport:
        tallies: list[Any] = [
            {"thing": item, **{kind: self._counts[item, kind] for kind in ChangeKind.values}}
            for item in ItemType.values
        ]
        counts = {t["thing"]: t["created"] + t["changed"] + t["unchanged"] for t in tallies}
        report = ImportReport(
            reading=[str(line) for line in reading],
            counts=counts | {"people": counts["judges"] + counts["participants"]},
            tallies=[tally for tally in tallies if counts[tally["thing"]] or tally["skipped"]],
            changes=sorted(self._changes, key=lambda c: ItemType.values.index(c["thing"])),
            questions=abridged(sorted(dict.fromkeys(self.findings.obstacles()), key=_row_number)),
            warnings=abridged(list(dict.fromkeys(self.findings.warnings))),
            digest="",
        )
        report["digest"] = sha256(canonical_json(report))
        return report


def _row_number(message: str) -> int:
    """Return the row that a message names, so that the reader's and the planner's sort together."""
    return int(match[1]) if (match := re.match(r"\w+ (\d{1,7})\b", message)) else 0


def changes_anything(report: ImportReport) -> bool:
    return any(tally["created"] or tally["changed"] for tally in report["tallies"])


def report_of_counts(counts: dict[str, int], warnings: list[str]) -> ImportReport:
    """Return the report for a restored archive, or for an event that is here already."""
    report = ReportBuilder(Findings(skip_invalid=False)).build([])
    return {**report, "counts": counts, "warnings": warnings, "digest": ""}
