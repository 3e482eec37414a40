"""What an import will do or has done, as plain data for the page, the API and the command."""

from typing import TypedDict

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Thing(TextChoices):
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


def changes_anything(report: ImportReport) -> bool:
    return any(tally["created"] or tally["changed"] for tally in report["tallies"])


def counts_only(counts: dict[str, int], warnings: list[str]) -> ImportReport:
    """For an event that comes whole, or is here already."""
    return ImportReport(
        reading=[],
        counts=counts,
        tallies=[],
        changes=[],
        questions=[],
        warnings=warnings,
        digest="",
    )
