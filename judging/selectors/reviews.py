from dataclasses import dataclass
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Prefetch, Q, QuerySet

from evenhand.core.errors import Forbidden
from evenhand.core.prepared import prepared
from events.access import Access, Permission
from events.selectors import person
from judging.access import reaches
from judging.models import Review, Round
from judging.models.reviews import ReviewQuerySet
from submissions.models import Status


@dataclass(frozen=True, slots=True)
class QueueRow:
    round_id: int
    project_id: str
    title: str
    track: str
    state: str
    marks: dict[str, float]
    has_unsent: bool

    @property
    def is_submitted(self) -> bool:
        return self.state == Review.State.SUBMITTED

    @property
    def state_label(self) -> str:
        return str(Review.State(self.state).label)


def own_reviews(access: Access) -> ReviewQuerySet:
    return _with_context(_reachable(_judge(access)))


def own_review(access: Access, *, round_id: str, project_id: str, to_show: bool = False) -> Review:
    """Return the judge's review. `to_show` also fetches what only its page displays."""
    for review in _own_review(_judge(access), round_id, project_id, to_show=to_show):
        review.round.event, review.judge = access.event, access.member(Permission.JUDGE)
        return review
    raise Forbidden


def set_aside_review(access: Access, *, round_id: str, project_id: str) -> Review | None:
    """Return the judge's review if they stepped back from it, or it was handed on."""
    own = Review.objects.filter(
        judge=_judge(access), state__in=[Review.State.RECUSED, Review.State.REASSIGNED]
    )
    return own.filter(round__external_id=round_id, project__external_id=project_id).first()


def own_queue(access: Access) -> list[QueueRow]:
    """Return the judge's work in every round, in their own order."""
    return [QueueRow(*row) for row in _queue(_judge(access))]


def locked_count(access: Access) -> int:
    """Count the reviews that the judge began, and can no longer reach."""
    return len(_locked(_judge(access)))


def next_project_id(access: Access, after: Review) -> str | None:
    """Return the next project to review, going round so that a skipped one comes last."""
    is_met_by, submitted = after.round.rubric.is_met_by, Review.State.SUBMITTED
    waiting = [
        (position, project)
        for position, project, state, marks in _others(_judge(access), after.round_id, after.pk)
        if state != submitted or not is_met_by(marks)  # A new criterion sends a review back.
    ]
    return min(waiting, key=lambda row: row[0] < after.position, default=(0, None))[1]


def marks_so_far(access: Access, round: Round) -> list[tuple[QueueRow, float | None]]:
    """Return each project that the judge has submitted, with its score, best first."""
    rows = [row for row in own_queue(access) if row.round_id == round.pk and row.is_submitted]
    scores = round.rubric.scores([row.marks for row in rows])
    return sorted(zip(rows, scores, strict=True), key=lambda scored: -(scored[1] or 0))


def scores_of(access: Access, judge_id: str) -> ReviewQuerySet:
    if access.manages:
        return all_scores(access).filter(judge=person(access, judge_id))
    if access.member(Permission.JUDGE).external_id != judge_id:
        raise Forbidden
    return own_reviews(access).submitted()


def all_scores(access: Access) -> ReviewQuerySet:
    access.require(Permission.MANAGE)
    rounds = list(access.event.rounds.values_list("pk", flat=True))
    # In the order of the unique index, so that a page needs no sort.
    reviews = Review.objects.filter(round__in=rounds).order_by("round_id", "judge", "project")
    return _with_context(reviews.submitted())


def _judge(access: Access) -> int:
    return access.member(Permission.JUDGE).pk


def _reachable(judge: int) -> ReviewQuerySet:
    """Return the judge's own reviews that they reach now, in the order of their queue."""
    return _all_own(judge).filter(reaches(judge)).order_by("round_id", "position", "pk")


def _all_own(judge: int) -> ReviewQuerySet:
    return Review.objects.active().filter(judge=judge, project__status=Status.SUBMITTED)


@prepared
def _own_review(judge: int, round_id: str, project_id: str, *, to_show: bool) -> QuerySet[Review]:
    shown = ["project__team", "project__track"] if to_show else []
    matching = _reachable(judge).filter(
        round__external_id=round_id, project__external_id=project_id
    )
    return matching.select_related("round__rubric", "project__version", *shown)


@prepared
def _queue(judge: int) -> QuerySet[Review, tuple[Any, ...]]:
    return _reachable(judge).values_list(
        "round",
        "project__external_id",
        "project__version__title",
        "project__track__name",
        "state",
        "marks",
        ExpressionWrapper(~Q(unsent={}), BooleanField()),
    )


@prepared
def _locked(judge: int) -> QuerySet[Review, int]:
    begun = _all_own(judge).started()
    return begun.exclude(reaches(judge)).values_list("pk", flat=True)


@prepared
def _others(judge: int, round: int, but: int) -> QuerySet[Review, tuple[Any, ...]]:
    others = _reachable(judge).filter(round=round).exclude(pk=but)
    return others.values_list("position", "project__external_id", "state", "marks")


def _with_context(reviews: ReviewQuerySet) -> ReviewQuerySet:
    """Fetch what a list of reviews shows, without the projects' long texts."""
    texts = [
        f"{v}__{c}"
        for v in ("project__version", "project_version")
        for c in ("description", "details")
    ]
    rounds = Prefetch("round", Round.objects.select_related("rubric"))
    return (
        reviews.select_related("judge", "project__version", "project__track", "project_version")
        .defer(*texts)
        .prefetch_related(rounds)
    )
