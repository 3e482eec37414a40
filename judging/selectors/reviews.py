from django.db.models import Prefetch, Q

from evenhand.core.errors import Forbidden
from events.access import Access, May
from events.models import TrackGrant
from events.selectors import person
from judging.models import Review, Round
from judging.models.reviews import ReviewQuerySet
from submissions.models import Status


def own_reviews(access: Access) -> ReviewQuerySet:
    return _with_context(_reachable(access))


def own_review(access: Access, *, round_id: str, project_id: str, to_show: bool = False) -> Review:
    """`to_show` also fetches what only the console displays: each join costs as much as a query."""
    matching = _reachable(access).filter(
        round__external_id=round_id, project__external_id=project_id
    )
    shown = ["project__team", "project__track"] if to_show else []
    for review in matching.select_related("round__rubric", "project__version", *shown):
        review.round.event, review.judge = access.event, access.member(May.JUDGE)
        return review
    raise Forbidden


def locked_count(access: Access) -> int:
    """Reviews that the judge began in a track or round that has since been taken from them."""
    return _all_own(access).started().exclude(pk__in=_reachable(access).values("pk")).count()


def next_project_id(access: Access, after: Review) -> str | None:
    """The next project still to review, going round the queue so that a skipped one comes last."""
    waiting = _reachable(access).filter(round=after.round).exclude(state=Review.State.SUBMITTED)
    queue = waiting.exclude(pk=after.pk).values_list("position", "project__external_id")
    return min(queue, key=lambda row: row[0] < after.position, default=(0, None))[1]


def marks_so_far(access: Access, round: Round) -> list[tuple[str, str, float | None]]:
    """The id, title and score of each project that the judge has submitted, best first."""
    submitted = _reachable(access).filter(round=round).submitted()
    rows = list(submitted.values_list("project__external_id", "project__version__title", "marks"))
    scores = round.rubric.scores([marks for _id, _title, marks in rows])
    scored = [(id, title, score) for (id, title, _marks), score in zip(rows, scores, strict=True)]
    return sorted(scored, key=lambda row: -(row[2] or 0))


def scores_of(access: Access, judge_id: str) -> ReviewQuerySet:
    if access.manages:
        return all_scores(access).filter(judge=person(access, judge_id))
    if access.member(May.JUDGE).external_id != judge_id:
        raise Forbidden
    return own_reviews(access).submitted()


def all_scores(access: Access) -> ReviewQuerySet:
    access.require(May.MANAGE)
    rounds = list(access.event.rounds.values_list("pk", flat=True))
    # In the order of the unique index, so that a page needs no sort.
    reviews = Review.objects.filter(round__in=rounds).order_by("round_id", "judge", "project")
    return _with_context(reviews.submitted())


def _reachable(access: Access) -> ReviewQuerySet:
    """The judge's work that their grants reach now. Judges share tracks, hence the owner filter."""
    own = _all_own(access).filter(round__grants__user=access.user)
    tracks = TrackGrant.objects.filter(user=access.user).values("content_object")
    covered = own.filter(Q(round__spans_tracks=True) | Q(project__track__in=tracks))
    return covered.order_by("round_id", "position", "pk")


def _all_own(access: Access) -> ReviewQuerySet:
    own = Review.objects.active().filter(judge=access.member(May.JUDGE))
    return own.filter(project__status=Status.SUBMITTED)


def _with_context(reviews: ReviewQuerySet) -> ReviewQuerySet:
    """For lists. They share each round and its parsed rubric, and need no project's long text."""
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
