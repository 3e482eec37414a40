"""A file's rows, in one shape for every kind of file.

Rows are told apart by identity, since two may look alike. `None` means that the file does not say.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from evenhand.core.tabular.findings import Findings
from judging.models import Criterion
from submissions.models import Content


@dataclass(eq=False, kw_only=True, slots=True)
class ImportedPerson:
    number: int = 0
    id: str = ""
    name: str = ""
    email: str = ""
    tracks: Sequence[str] | None = None
    capacity: int | None = None
    # Named beside a score, and not in a list: this finds a judge, and does not describe one.
    is_mention: bool = False
    position: int = 0  # From 1, if all that the file has is their place in the order of upload.

    def __str__(self) -> str:
        return self.name or self.email or self.id


@dataclass(eq=False, kw_only=True, slots=True)
class ImportedTeam:
    id: str = ""
    name: str = ""
    members: list[ImportedPerson] = field(default_factory=list)
    lists_all_members: bool = True
    has_one_project: bool = False  # Then it is known by that project, whatever it is called.


@dataclass(eq=False, kw_only=True, slots=True)
class ImportedProject:
    number: int = 0
    id: str = ""
    title: str = ""
    content: Content = field(default_factory=dict)
    team: ImportedTeam = field(default_factory=lambda: ImportedTeam(has_one_project=True))
    track: str = ""
    prizes: Sequence[str] | None = None
    table: str | None = None
    submitted_at: datetime | None = None
    is_active: bool = True
    is_hidden: bool = False  # Not to be brought in, and to be withdrawn if it was.
    is_mention: bool = False
    position: int = 0


class ImportedReview(NamedTuple):
    judge: ImportedPerson
    project: ImportedProject
    marks: dict[str, float]
    comment: str | None = None
    other_cells: Mapping[
        str, str
    ] = {}  # By folded heading, for a rubric's items that do not count.


class ImportedComparison(NamedTuple):
    judge: ImportedPerson
    winner: ImportedProject
    loser: ImportedProject
    weight: float
    made_at: datetime | None


@dataclass(kw_only=True)
class Batch:
    findings: Findings
    reading: list[str] = field(default_factory=list)  # How the file was understood.
    unused_columns: list[str] = field(default_factory=list)  # Headings that mean nothing here.
    tracks: dict[str, str] = field(default_factory=dict)  # Names, by the file's ids.
    judges: list[ImportedPerson] = field(default_factory=list)
    tracks_may_be_prizes: bool = False
    teams: list[ImportedTeam] = field(default_factory=list)  # Beside those that the projects name.
    projects: list[ImportedProject] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    criteria: Sequence[Criterion] = ()
    has_scales: bool = True
    undirected: set[str] = field(default_factory=set)  # Criteria that do not say which end is best.
    points: bool = False
    uncounted: list[str] = field(default_factory=list)  # An export's items that do not count.
    reviews: list[ImportedReview] = field(default_factory=list)
    conflicts: list[tuple[ImportedPerson, ImportedProject]] = field(default_factory=list)
    comparisons: list[ImportedComparison] = field(default_factory=list)
    # An ordered list is all that its judge has to say, and so replaces their earlier one.
    is_ranked_lists: bool = False
    # Gavel's ids, which only the organizer can confirm.
    gavel_ids: dict[ImportedPerson | ImportedProject, str] = field(default_factory=dict)
