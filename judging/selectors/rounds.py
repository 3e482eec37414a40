from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Coalesce

from evenhand.core.errors import Forbidden
from events.access import Access, May
from events.selectors import by_id
from judging.models import Exclusion, Review, Round


@dataclass(frozen=True)
class Progress:
    projects: int
    short: int  # Projects with fewer judges assigned than the round asks for.
    assigned: int
    submitted: int


def rounds(access: Access) -> QuerySet[Round]:
    """A round's window and rubric are as public as its event."""
    access.require(May.VIEW)
    return access.event.rounds.select_related("rubric")


def round(access: Access, round_id: str) -> Round:
    if access.manages:
        return by_id(rounds(access), round_id)
    for found in rounds(access).filter(external_id=round_id):
        return found
    raise Forbidden


def exclusions(access: Access, round: Round) -> QuerySet[Exclusion]:
    access.require(May.MANAGE)
    return round.exclusions.select_related("judge", "project__version")


def progress(access: Access, round: Round) -> Progress:
    access.require(May.MANAGE)
    reviews = Review.objects.standing(round).not_excluded()
    projects = access.event.projects.in_judging().count()
    covered = (
        reviews.values(entry=Coalesce("project__duplicate_of", "project"))
        .annotate(judges=Count("judge", distinct=True))
        .filter(judges__gte=round.reviews_per_project)
    )
    counts = reviews.aggregate(
        assigned=Count("pk"), submitted=Count("pk", filter=Q(state=Review.State.SUBMITTED))
    )
    return Progress(projects=projects, short=max(projects - covered.count(), 0), **counts)
