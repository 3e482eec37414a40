"""Entries that an organizer should look at before judging. Nothing here decides anything."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from audit.actions import Audience
from evenhand.core.text import fold
from events.access import Access, Permission
from events.cache import until_next_write
from submissions.fields import LINK_FIELDS
from submissions.models import Membership, Question, Ruling


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    team: str


@dataclass(frozen=True)
class EligibilityCase:
    project: Listed
    earlier: Listed | None  # The entry that it may repeat. Without one, it is incomplete.
    reasons: list[str] = field(default_factory=list)


def rulings(access: Access) -> QuerySet[Ruling]:
    access.require(Permission.MANAGE)
    return access.event.rulings.select_related("project__version", "other__version").order_by("-pk")


def open_cases(access: Access) -> list[EligibilityCase]:
    """Likely duplicates, then incomplete entries, leaving out those checked and kept."""
    access.require(Permission.MANAGE)
    return until_next_write(access.event, "cases", lambda: _open_cases(access), Audience.PUBLIC)


def _open_cases(access: Access) -> list[EligibilityCase]:
    kept = rulings(access).filter(kind=Ruling.Kind.KEEP)
    settled: set[tuple[str, str | None]] = set(
        kept.values_list("project__external_id", "other__external_id")
    )
    members = defaultdict(list)
    for team_id, person in Membership.objects.filter(team__event=access.event).values_list(
        "team", "person"
    ):
        members[team_id].append(person)
    required = list(access.event.questions.filter(required=True))
    projects = access.event.projects.in_judging().order_by("submitted_at", "external_id")
    rows = projects.values(
        "external_id",
        "team",
        team_name=F("team__name"),
        title=F("version__title"),
        details=F("version__details"),
        described=~Q(version__description=""),
    )
    first: dict[Hashable, Listed] = {}
    pairs: dict[tuple[str, str], EligibilityCase] = {}
    incomplete = []
    for row in rows:
        entry, team = (
            Listed(row["external_id"], row["title"], row["team_name"]),
            members[row["team"]],
        )
        for mark, reason in _marks(row, team):
            earlier = first.setdefault(mark, entry)
            if earlier is not entry and (pair := (entry.id, earlier.id)) not in settled:
                reasons = pairs.setdefault(pair, EligibilityCase(entry, earlier)).reasons
                reasons += [_(reason)] * (_(reason) not in reasons)
        gaps = list(_gaps(row, len(team), access.event.max_team_size, required))
        if gaps and (entry.id, None) not in settled:
            incomplete.append(EligibilityCase(entry, None, gaps))
    return [*pairs.values(), *incomplete]


def _marks(row: Any, members: list[int]) -> Iterator[tuple[Hashable, str]]:
    """Things that no two entries should share."""
    yield ("title", row["team"], fold(row["title"])), gettext_noop("Same team and title")
    if repository := row["details"].get("repo_url"):
        yield ("repository", _bare_address(repository)), gettext_noop("Same repository")
    for mark in [("team", row["team"]), *(("person", person) for person in members)]:
        yield mark, gettext_noop("Shared members")


def _gaps(row: Any, size: int, largest: int, required: list[Question]) -> Iterator[str]:
    if size == 0:
        yield _("The team has no members")
    if size > largest:
        yield _("The team has %(size)d members, and the limit is %(largest)d") % {
            "size": size,
            "largest": largest,
        }
    if not row["described"] and row["details"].keys().isdisjoint(LINK_FIELDS):
        yield _("No description and no link")
    for question in required:
        if question.key not in row["details"]:
            yield _("No answer to “%s”") % question.name


def _bare_address(url: str) -> str:
    parts = urlsplit(url.lower())
    path = parts.path.rstrip("/").removesuffix(".git")
    return f"{parts.netloc.removeprefix('www.')}{path}?{parts.query}"
