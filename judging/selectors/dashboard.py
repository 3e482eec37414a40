"""Reads a round's progress, by judge and by project."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from events.access import Access, Permission
from events.cache import until_next_write
from events.models import Person, Role
from events.selectors import people
from judging.floor.models import Walk
from judging.models import Comparison, Review, Round
from judging.modes import Progress, judges_per_project, mode_of
from judging.workload import Workload

RECENT = timedelta(hours=2)
# Behind means this much less of one's queue done than the panel as a whole.
LAG = 0.25


class Pace(TextChoices):
    NOT_JOINED = "not_joined", _("Has not joined")
    NO_TRACK = "no_track", _("Has no track")
    NOT_STARTED = "not_started", _("Not started")
    BEHIND = "behind", _("Behind")
    ON_TRACK = "on_track", _("On track")
    DONE = "done", _("Done")
    IDLE = "idle", _("Nothing assigned")


@dataclass(frozen=True)
class JudgeProgress:
    judge: Person
    assigned: int
    submitted: int
    last_review_at: datetime | None
    pace: Pace
    handed_on: int

    @property
    def left(self) -> int:
        return self.assigned - self.submitted


@dataclass(frozen=True)
class Coverage:
    project: str
    assigned: int
    submitted: int


def progress(access: Access, round: Round) -> Progress:
    access.require(Permission.MANAGE)
    return until_next_write(
        access.event, f"progress-{round.pk}", lambda: mode_of(round).progress(Workload(round))
    )


def expected(round: Round, progress: Progress) -> int:
    """Return how much work there is in all. On the floor, a review exists only once written."""
    wanted = progress.projects * round.baseline
    return max(progress.assigned, wanted if hasattr(round, "floor") else 0)


def joined_judges(access: Access) -> set[int]:
    """Return the keys of the judges who have an account here, or have judged without one."""
    has_joined = Q(user__isnull=False)
    for work in (Review.objects.started(), Comparison.objects.all(), Walk.objects.all()):
        has_joined |= Q(Exists(work.filter(judge=OuterRef("pk"))))
    return set(people(access).filter(has_joined, role=Role.JUDGE).values_list("pk", flat=True))


def under_reviewed(workload: Workload) -> list[Coverage]:
    """Return projects that lack some of their baseline reviews, the worst off first."""
    assigned = judges_per_project({(work.judge, work.project) for work in workload.work})
    submitted = judges_per_project({(w.judge, w.project) for w in workload.work if w.is_submitted})
    wanted = workload.round.baseline
    rows = [
        Coverage(p, assigned[p], submitted[p]) for p in workload.tracks if submitted[p] < wanted
    ]
    return sorted(rows, key=lambda row: (row.assigned, row.submitted))


def judges_progress(access: Access, workload: Workload) -> list[JudgeProgress]:
    """Return each judge's progress, those who most need a reminder first."""
    access.require(Permission.MANAGE)
    assigned = Counter(work.judge for work in workload.work)
    waiting = Review.State.ASSIGNED.value
    started = {work.judge for work in workload.work if work.state != waiting}
    submitted = Counter(work.judge for work in workload.work if work.is_done)
    latest = dict(workload.round.reviews.values_list("judge").annotate(Max("submitted_at")))
    moved = workload.round.reviews.filter(state=Review.State.REASSIGNED)
    handed_on = Counter(moved.values_list("judge", flat=True))
    joined = joined_judges(access)
    lacking = () if workload.round.spans_tracks else workload.round.panel().filter(tracks=None)
    trackless = {judge.pk for judge in lacking}
    overall = submitted.total() / max(assigned.total(), 1)

    def pace(judge: Person, total: int, done: int) -> Pace:
        if not total:
            return Pace.NO_TRACK if judge.pk in trackless else Pace.IDLE
        if total == done:
            return Pace.DONE
        if judge.pk not in joined:
            return Pace.NOT_JOINED
        if judge.external_id not in started:
            return Pace.NOT_STARTED
        return Pace.BEHIND if done / total < overall - LAG else Pace.ON_TRACK

    rows = [
        JudgeProgress(
            judge, total, done, latest.get(judge.pk), pace(judge, total, done), handed_on[judge.pk]
        )
        for judge in workload.round.panel().order_by("pk")
        for total, done in [(assigned[judge.external_id], submitted[judge.external_id])]
    ]
    urgency = list(Pace).index
    return sorted(rows, key=lambda row: (urgency(row.pace), -row.left))


def forecast(access: Access, round: Round, *, left: int) -> datetime | None:
    """Estimate when the rest will be in, at the last two hours' pace or else the whole round's."""
    access.require(Permission.MANAGE)
    now = timezone.now()
    if not round.is_open:
        return None
    for period in (Q(submitted_at__gte=now - RECENT), Q()):
        pace = (
            round.reviews.submitted()
            .filter(period)
            .aggregate(count=Count("pk"), first=Min("submitted_at"), last=Max("submitted_at"))
        )
        # Imported reviews share one instant, which says nothing about anybody's pace.
        if left and pace["count"] >= 3 and pace["first"] < pace["last"]:
            finish: datetime = now + (now - pace["first"]) / pace["count"] * left
            return finish
    return None
