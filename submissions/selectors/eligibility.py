"""The eligibility queue: projects that an organizer should look at before judging."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.db.models import F, Q, QuerySet
from django.db.models.functions import MD5
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from audit.actions import Audience
from evenhand.core.text import fold
from events.access import Access, Permission
from events.cache import until_next_write
from events.models.events import Asked, Event
from submissions.content import form_fields
from submissions.fields import LINK_FIELDS
from submissions.models import Membership, Ruling
from submissions.selectors.attachments import hashes_in


@dataclass(frozen=True)
class CaseProject:
    id: str
    title: str
    team: str


@dataclass(frozen=True)
class EligibilityCase:
    project: CaseProject
    earlier: CaseProject | None  # The entry that it may repeat. Without one, it is incomplete.
    reasons: list[str] = field(default_factory=list)


def rulings(access: Access) -> QuerySet[Ruling]:
    access.require(Permission.MANAGE)
    return access.event.rulings.select_related("project__version", "other__version").order_by("-pk")


def open_cases(access: Access) -> list[EligibilityCase]:
    """Return likely duplicates, then incomplete projects, without those checked and kept."""
    access.require(Permission.MANAGE)
    return until_next_write(access.event, "cases", lambda: _open_cases(access), Audience.PUBLIC)


def _open_cases(access: Access) -> list[EligibilityCase]:
    kept = rulings(access).filter(kind=Ruling.Kind.KEEP)
    settled: set[tuple[str, str | None]] = set(
        kept.values_list("project__external_id", "other__external_id")
    )
    members = defaultdict(list)
    memberships = Membership.objects.filter(team__event=access.event)
    for team_id, person in memberships.values_list("team", "person"):
        members[team_id].append(person)
    required = {
        name: str(field.label)
        for name, field in form_fields(access.event).items()
        if field.required and name not in ("title", "track")  # No version is without these.
    }
    projects = access.event.projects.in_judging().order_by("submitted_at", "external_id")
    rows = projects.values(
        "external_id",
        "team",
        team_name=F("team__name"),
        title=F("version__title"),
        details=F("version__details"),
        described=~Q(version__description=""),
        thumbnail=F("version__thumbnail"),
        summary=F("version__summary"),
        text=MD5("version__description"),
    )
    first: dict[Hashable, CaseProject] = {}
    pairs: dict[tuple[str, str], EligibilityCase] = {}
    incomplete = []
    for row in rows:
        project = CaseProject(row["external_id"], row["title"], row["team_name"])
        team = members[row["team"]]
        for key, reason in _duplicate_keys(row, team):
            earlier = first.setdefault(key, project)
            if earlier is not project and (pair := (project.id, earlier.id)) not in settled:
                reasons = pairs.setdefault(pair, EligibilityCase(project, earlier)).reasons
                reasons += [_(reason)] * (_(reason) not in reasons)
        gaps = list(_incomplete_reasons(row, len(team), access.event, required))
        if gaps and (project.id, None) not in settled:
            incomplete.append(EligibilityCase(project, None, gaps))
    return [*pairs.values(), *incomplete]


def _duplicate_keys(row: Any, members: list[int]) -> Iterator[tuple[Hashable, str]]:
    """Yield each value that no two projects should share, with the reason to show."""
    yield ("title", row["team"], fold(row["title"])), gettext_noop("Same team and title")
    for text in filter(None, [row["described"] and row["text"], fold(row["summary"])]):
        yield ("text", fold(row["title"]), text), gettext_noop("Same title and text")
    if repository := row["details"].get("repo_url"):
        yield ("repository", _normalize_url(repository)), gettext_noop("Same repository")
    for key in [("team", row["team"]), *(("person", person) for person in members)]:
        yield key, gettext_noop("Shared members")


def _incomplete_reasons(
    row: Any, size: int, event: Event, required: dict[str, str]
) -> Iterator[str]:
    if size == 0:
        yield _("The team has no members")
    if size > (largest := event.max_team_size):
        message = _("The team has %(size)d members, and the limit is %(largest)d")
        yield message % {"size": size, "largest": largest}
    texts = {"summary": row["summary"], "description": row["described"]}
    given = {*row["details"], *filter(texts.get, texts)}
    if any(getattr(event, f"ask_{name}") != Asked.HIDDEN for name in LINK_FIELDS):
        if given.isdisjoint({"description", *LINK_FIELDS}) and not hashes_in(row["details"]):
            yield _("No description and no link")
    elif given <= {"track", "prizes"} and not row["thumbnail"]:
        yield _("Nothing but a title")
    for name, label in required.items():
        if name not in given:
            yield _("No answer to “%s”") % label
    if event.ask_pictures == Asked.REQUIRED and not (
        row["thumbnail"] or "images" in row["details"]
    ):
        yield _("No picture")


def _normalize_url(url: str) -> str:
    parts = urlsplit(url.lower())
    path = parts.path.rstrip("/").removesuffix(".git")
    return f"{parts.netloc.removeprefix('www.')}{path}?{parts.query}"
