"""Makes a tap count: as a review, a comparison, an absence or a conflict, or by undoing one.

The caller holds the event's lock, and has settled that the judge may say this now.
"""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.prepared import first, prepared
from events.access import Access
from judging.floor import actions
from judging.floor.models import Absence, Tap
from judging.floor.occupancy import absent_teams
from judging.floor.plan import VISIT_KINDS
from judging.models import Review, Rubric
from judging.models.reviews import CONTENT
from judging.pairwise.comparing import record_comparison, take_back_comparison
from judging.services.conflicts import forget_conflict, settle_conflict
from judging.services.reviews import store_review
from submissions.models import Project


def count_tap(log: Log, tap: Tap) -> None:
    """Apply and save a tap. Use a savepoint if a refusal is not to end the transaction."""
    tap.status, tap.problem, tap.looks = Tap.Status.COUNTED, "", int(tap.kind in VISIT_KINDS)
    match tap.kind:
        case Tap.Kind.SCORE:
            _score(log, tap)
        case Tap.Kind.COMPARE:
            _compare(log, tap)
        case Tap.Kind.CONFLICT:
            _declare_conflict(log, tap)
        case Tap.Kind.UNDO:
            _undo(log, tap)
        case _:
            log.record(actions.TAPPED, **about(tap), kind=str(tap.kind))
    tap.save()
    if tap.kind == Tap.Kind.ABSENT:
        if not tap.round.taps.filter(project=tap.project, looks=1, made_at__gt=tap.made_at):
            Absence.objects.create(round=tap.round, project=tap.project, tap=tap)
    elif tap.kind in VISIT_KINDS and tap.project_id in absent_teams(tap.round):
        tap.round.absences.filter(project=tap.project, tap__made_at__lte=tap.made_at).delete()


def about(tap: Tap) -> dict[str, str]:
    return {"round": tap.round.external_id, "project": tap.project.external_id}


def rubric_of(tap: Tap) -> Rubric:
    """Return the rubric that the judge saw, which may have been replaced since."""
    number = tap.said.get("rubric", tap.round.rubric.number)
    for rubric in tap.round.rubric.history():
        if rubric.number == number:
            return rubric
    raise Invalid({"rubric": [_("The rubric has no such version.")]})


def project_named(event: int, project_id: str) -> Project | None:
    return first(_projects(event, project_id))


def _score(log: Log, tap: Tap) -> None:
    rows = _own_or_waiting(tap.round_id, tap.project_id, tap.judge_id)
    review = next((row for row in rows if row.judge_id == tap.judge_id), None)
    if review is None and rows:
        # On the floor an assignment is a request, which whoever gets there takes over.
        review = rows[0]
        Review.objects.filter(pk=review.pk).update(judge=tap.judge)
    if review is None and tap.on_paper:
        tap.said = {**tap.said, "unassigned": True}
    review = review or Review()
    review.round, review.judge, review.project = tap.round, tap.judge, tap.project
    tap.looks = int(not review.is_submitted)
    store_review(
        log,
        review,
        rubric=rubric_of(tap),
        marks=tap.said["marks"],
        answers=tap.said.get("answers"),
        # Neither a phone nor a sheet shows what was written before, so a blank erases nothing.
        feedback=tap.said.get("feedback") or review.feedback,
        comment=tap.said.get("comment") or review.comment,
        project_version=tap.said.get("project_version"),
        via="paper" if tap.on_paper else "phone",
    )


def _compare(log: Log, tap: Tap) -> None:
    pair = [tap.project, _previous(tap)]
    winner, loser = pair if tap.said["winner"] == tap.project.external_id else reversed(pair)
    record_comparison(
        log,
        round=tap.round,
        judge=tap.judge,
        winner=winner,
        loser=loser,
        at=tap.made_at,
        on_paper=tap.on_paper,
    )


def _previous(tap: Tap) -> Project:
    [previous] = _projects(tap.round.event_id, tap.said["previous"])
    return previous


def _declare_conflict(log: Log, tap: Tap) -> None:
    team = tap.project.team
    cleared = tap.judge.conflicts.filter(team=team, cleared=True).exists()
    conflict = settle_conflict(
        _on_behalf(log, tap), judge_id=tap.judge.external_id, team_id=team.external_id
    )
    tap.said = {**tap.said, "conflict": conflict.external_id, "was_cleared": cleared}


def _undo(log: Log, tap: Tap) -> None:
    undone = tap.round.taps.filter(judge=tap.judge, key=tap.said["undoes"], on_paper=False).first()
    if undone is None or undone.kind == Tap.Kind.UNDO or undone.project_id != tap.project_id:
        raise Invalid({"undoes": [_("You sent nothing about this project with that key.")]})
    if undone.status == Tap.Status.COUNTED:
        tap.looks = -undone.looks
    withdraw_tap(log, undone)
    log.record(actions.UNDONE, **about(tap))


def withdraw_tap(log: Log, tap: Tap) -> None:
    """Reverse whatever the tap has done, and mark it as taken back."""
    match tap.kind if tap.status == Tap.Status.COUNTED else None:
        case Tap.Kind.SCORE:
            _withdraw_review(tap)
        case Tap.Kind.COMPARE:
            pair = [tap.project, _previous(tap)]
            said = tap.round.comparisons.filter(judge=tap.judge, winner__in=pair, loser__in=pair)
            if tap.on_paper and not said.filter(on_paper=True).exists():
                raise _changed_since()
            take_back_comparison(log, round=tap.round, judge=tap.judge, one=pair[0], other=pair[1])
        case Tap.Kind.CONFLICT:
            _withdraw_conflict(_on_behalf(log, tap), tap)
        case Tap.Kind.ABSENT:
            Absence.objects.filter(tap=tap).delete()
    tap.status = Tap.Status.UNDONE
    tap.save(update_fields=["status"])


def _withdraw_review(tap: Tap) -> None:
    """Turn the review back into what it was without the tap, whose marks stay in the log."""
    review = tap.round.reviews.submitted().filter(judge=tap.judge, project=tap.project).first()
    if review is None or not tap.said["marks"].items() <= review.marks.items():
        raise _changed_since()
    others = tap.round.taps.filter(judge=tap.judge, project=tap.project, kind=Tap.Kind.SCORE)
    others, before = others.exclude(pk=tap.pk), review.history.last()
    if before and not rubric_of(tap).is_met_by(before.marks):  # It only gave a missing mark.
        for name in (*CONTENT, "submitted_at"):
            setattr(review, name, getattr(before, name))
        review.rubric = next(v for v in rubric_of(tap).history() if v.is_met_by(before.marks))
        review.on_paper = others.filter(on_paper=True, status=Tap.Status.COUNTED).exists()
        review.save()
        before.delete()
    elif tap.on_paper != review.on_paper or (before and not tap.on_paper):
        raise _changed_since()
    elif tap.on_paper:
        rows = others.filter(on_paper=True)
        rows.update(status=Tap.Status.UNDONE)
        review.history.all().delete()
        if any(row.said.get("unassigned") for row in [tap, *rows]):
            review.delete()
        else:
            _reopen(review)
    else:
        _reopen(review)


def _reopen(review: Review) -> None:
    kept = ("pk", "round_id", "judge_id", "project_id", "position", "is_focus")
    Review(**{name: getattr(review, name) for name in kept}).save()


def _changed_since() -> Conflict:
    return Conflict(_("This has changed since, so it stays."), code="review_changed")


def _withdraw_conflict(access: Access, tap: Tap) -> None:
    # One that has a reason is an organizer's by now.
    for conflict in tap.judge.conflicts.filter(external_id=tap.said["conflict"], reason=""):
        if tap.said["was_cleared"]:
            judge, team = tap.judge.external_id, conflict.team.external_id
            settle_conflict(access, judge_id=judge, team_id=team, cleared=True)
        else:
            forget_conflict(access, conflict_id=conflict.external_id)


def _on_behalf(log: Log, tap: Tap) -> Access:
    """Return access to record the judge's own conflict. `recuse` needs an assignment."""
    return Access.for_operator(tap.round.event, actor=log.actor)


@prepared
def _projects(event: int, project_id: str) -> QuerySet[Project]:
    projects = Project.objects.filter(event=event, external_id=project_id)
    return projects.select_related("version").only("external_id", "team", "version__number")


@prepared
def _own_or_waiting(round: int, project: int, judge: int) -> QuerySet[Review]:
    either = Q(judge=judge) | Q(state=Review.State.ASSIGNED)
    return Review.objects.filter(either, round=round, project=project).order_by("is_focus", "pk")
