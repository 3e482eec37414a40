"""What a file says, in one shape for every kind of file.

Rows are told apart by identity, since two may look alike. `None` means that the file does not say.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from judging.models import Criterion
from judging.sheets.findings import Findings
from submissions.models import Content


@dataclass(eq=False, kw_only=True, slots=True)
class PersonRow:
    number: int = 0
    id: str = ""
    name: str = ""
    email: str = ""
    tracks: Sequence[str] | None = None
    capacity: int | None = None
    # Named beside a score, and not in a list: this finds a judge, and does not describe one.
    is_mention: bool = False
    position: int = 0  # From 1, if all that the file has is their place in the order of arrival.

    def __str__(self) -> str:
        return self.name or self.email or self.id


@dataclass(eq=False, kw_only=True, slots=True)
class TeamRow:
    id: str = ""
    name: str = ""
    members: list[PersonRow] = field(default_factory=list)
    lists_everyone: bool = True
    has_one_project: bool = False  # Then it is known by that project, whatever it is called.


@dataclass(eq=False, kw_only=True, slots=True)
class ProjectRow:
    number: int = 0
    id: str = ""
    title: str = ""
    content: Content = field(default_factory=dict)
    team: TeamRow = field(default_factory=lambda: TeamRow(has_one_project=True))
    track: str = ""
    prizes: Sequence[str] | None = None
    table: str | None = None
    submitted_at: datetime | None = None
    is_active: bool = True
    is_hidden: bool = False  # Not to be brought in, and to be withdrawn if it was.
    is_mention: bool = False
    position: int = 0


class ReviewRow(NamedTuple):
    judge: PersonRow
    project: ProjectRow
    marks: dict[str, float]
    comment: str | None = None


class ComparisonRow(NamedTuple):
    judge: PersonRow
    winner: ProjectRow
    loser: ProjectRow
    weight: float
    made_at: datetime | None


@dataclass(kw_only=True)
class Batch:
    findings: Findings
    reading: list[str] = field(default_factory=list)  # How the file was understood.
    unused: list[str] = field(default_factory=list)  # Headings that mean nothing here.
    tracks: dict[str, str] = field(default_factory=dict)  # Names, by the file's ids.
    judges: list[PersonRow] = field(default_factory=list)
    tracks_may_be_prizes: bool = False
    teams: list[TeamRow] = field(default_factory=list)  # Beside those that the projects name.
    projects: list[ProjectRow] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    criteria: Sequence[Criterion] = ()
    states_scales: bool = True
    reviews: list[ReviewRow] = field(default_factory=list)
    conflicts: list[tuple[PersonRow, ProjectRow]] = field(default_factory=list)
    comparisons: list[ComparisonRow] = field(default_factory=list)
    # An ordered list is all that its judge has to say, and so replaces their earlier one.
    holds_lists: bool = False
    # Gavel's ids, which only the organizer can confirm.
    numbered: dict[PersonRow | ProjectRow, str] = field(default_factory=dict)
