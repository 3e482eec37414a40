from django.db.models import Q, QuerySet

from audit.actions import Audience
from evenhand.core.errors import Forbidden
from evenhand.core.prepared import prepared
from evenhand.core.tabular.writer import CsvResponse, csv_response
from evenhand.core.text import fold
from events.access import Access, Permission
from events.cache import cached_as_of, until_next_write
from events.models import Person, Role
from judging.access import rounds_of
from judging.floor.models import Badge, Tap, in_walking_order
from judging.floor.plan import plan_of
from judging.models import Round
from submissions.models import Project
from submissions.selectors import projects

TABLE_COLUMNS = {
    "project": "external_id",
    "title": "version__title",
    "team": "team__name",
    "track": "track__name",
    "table": "table__label",
    "zone": "table__zone",
}


def tables(access: Access) -> list[dict[str, str]]:
    """Return every standing project, in walking order, with those that have no table first."""
    access.require(Permission.MANAGE)
    return _tables(access)


def table_list(access: Access) -> list[dict[str, str]]:
    """Return where each project stands, by title, for whoever may see the gallery."""
    projects.gallery(access)
    placed = (row for row in _tables(access) if row["table"])
    shown = ({name: row[name] for name in ("project", "title", "table", "zone")} for row in placed)
    return sorted(shown, key=lambda row: fold(row["title"]))


def _tables(access: Access) -> list[dict[str, str]]:
    def read() -> list[dict[str, str]]:
        standing = access.event.projects.in_judging().order_by("pk")
        rows = [
            {name: cell or "" for name, cell in zip(TABLE_COLUMNS, row, strict=True)}
            for row in standing.values_list(*TABLE_COLUMNS.values())
        ]
        return in_walking_order(rows, lambda row: (row["table"], row["zone"]))

    return until_next_write(access.event, "tables", read, Audience.PUBLIC)


def table_of(access: Access, project: Project) -> dict[str, str] | None:
    """Return the row of a project that the viewer has been shown, if it has a table."""

    def index() -> dict[str, dict[str, str]]:
        return {row["project"]: row for row in _tables(access) if row["table"]}

    tables = cached_as_of(access.event, "table-index", access.public_change, index)
    return tables.get(project.external_id)


def tables_csv(access: Access) -> CsvResponse:
    """Export each project with its table and zone, in the form that the import reads."""
    rows = (list(row.values()) for row in tables(access))
    return csv_response(f"{access.event.slug}-tables.csv", ["id", *list(TABLE_COLUMNS)[1:]], rows)


def judges_with_badges(access: Access) -> QuerySet[Person]:
    access.require(Permission.MANAGE)
    judges = access.event.people.filter(role=Role.JUDGE)
    return judges.select_related("badge").order_by("name", "pk")


def guests(round: Round) -> QuerySet[Person]:
    return round.judges.filter(is_guest=True).order_by("pk")


def badge_of(judge: Person) -> Badge | None:
    """Return the judge's badge, if it works now."""
    badge: Badge | None = getattr(judge, "badge", None)
    if badge is None or not badge.is_valid:
        return None
    badge.event = judge.event
    return badge


def taps(access: Access, round: Round) -> QuerySet[Tap]:
    access.require(Permission.MANAGE)
    return round.taps.select_related("judge", "project__version").order_by("pk")


def held_count(round: Round) -> int:
    return len(_held(round.pk))


def phone_rounds(access: Access) -> list[Round]:
    """Return the judge's unpublished rounds in which they pull their work, the newest first."""
    return _phone_rounds(access.member(Permission.JUDGE).pk)


def offered_entry(access: Access, round: Round, project_id: str) -> Project:
    """Return a project that the judge was sent to, and may still judge."""
    judge, plan = access.member(Permission.JUDGE), plan_of(round)
    place = plan.by_id.get(project_id)
    if place is not None and plan.reach(judge)[place]:
        key = plan.stands[place].pk
        if any(key in walk.offered for walk in judge.walks.filter(round=round)):
            return access.event.projects.select_related("version", "team", "track").get(pk=key)
    raise Forbidden


@prepared
def _held(round: int) -> QuerySet[Tap, int]:
    return Tap.objects.filter(round=round, status=Tap.Status.HELD).values_list("pk", flat=True)


@prepared
def _phone_rounds(judge: int) -> QuerySet[Round]:
    pulled = Q(mode=Round.Mode.PAIRWISE) | Q(floor__isnull=False)
    rounds = Round.objects.filter(pulled, pk__in=rounds_of(judge), published_at=None)
    return rounds.order_by("-pk")
