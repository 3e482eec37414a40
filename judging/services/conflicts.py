from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed, Invalid
from evenhand.core.models import validate
from events.access import Access, Permission
from events.models import Person, Role
from events.selectors import by_id
from judging import actions
from judging.access import live_reviews
from judging.conflicts import teams_with_mailbox
from judging.models import ConflictOfInterest, Phase, Review, Round
from judging.selectors.reviews import own_review
from judging.services.assignments import replace_reviews
from judging.services.rounds import require_unpublished
from submissions.models import Team


def recuse(access: Access, *, round_id: str, project_id: str, reason: str = "") -> None:
    """Recuse the judge from a team in every round, and have others take their place."""
    with access.writing(Permission.JUDGE) as log:
        review = own_review(access, round_id=round_id, project_id=project_id)
        require_unpublished(review.round)
        if review.round.phase == Phase.CLOSED:
            message = _("Judging has closed. Tell the organizers, who can record the conflict.")
            raise Closed(message, code="judging_closed")
        _settle(log, review.judge, review.project.team, cleared=False, reason=reason)


def settle_conflict(
    access: Access, *, judge_id: str, team_id: str, cleared: bool = False, reason: str = ""
) -> ConflictOfInterest:
    """Declare a conflict or, with `cleared`, say that there is none."""
    with access.writing(Permission.MANAGE) as log:
        judge = access.event.people.filter(role=Role.JUDGE, external_id=judge_id).first()
        team = access.event.teams.filter(external_id=team_id).first()
        if judge is None or team is None:
            raise Invalid({"team" if judge else "judge": [_("This event has no such id.")]})
        return _settle(log, judge, team, cleared=cleared, reason=reason)


def forget_conflict(access: Access, *, conflict_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        conflict = by_id(access.event.conflicts.all(), conflict_id)
        conflict.delete()
        _restore_reviews(conflict)
        log.record(actions.CONFLICT_REMOVED, **_about(conflict))


def _settle(
    log: Log, judge: Person, team: Team, *, cleared: bool, reason: str
) -> ConflictOfInterest:
    conflict, is_new = judge.event.conflicts.get_or_create(judge=judge, team=team)
    if not is_new and conflict.cleared == cleared:
        return conflict
    conflict.cleared, conflict.reason = cleared, reason
    validate(conflict, constraints=False)
    conflict.save()
    action = actions.CONFLICT_CLEARED if cleared else actions.CONFLICT_DECLARED
    log.record(action, note=reason, **_about(conflict))
    if cleared:
        _restore_reviews(conflict)
        return conflict
    for round in judge.event.rounds.filter(
        reviews__judge=judge, reviews__project__team=team
    ).distinct():
        _recuse(log, round, judge.pk, team.pk)
    return conflict


def bar_from_own_teams(log: Log, person: Person) -> None:
    """Declare a conflict with each team that has the account of a judge who has just joined.

    The organizers could see a match of the invited address. This one is new, and certain.
    """
    if person.role == Role.JUDGE and person.user and person.user.email != person.email:
        teams = person.event.teams.filter(
            pk__in=teams_with_mailbox(person.event, person.user.email)
        )
        for team in teams.order_by("pk"):
            reason = "The judge joined with the account of a member."
            _settle(log, person, team, cleared=False, reason=reason)


def enforce_conflicts(log: Log, round: Round) -> None:
    """Recuse every review that a declared conflict touches, and find replacements."""
    declared = round.event.conflicts.filter(
        cleared=False, judge=OuterRef("judge"), team=OuterRef("project__team")
    )
    touched = round.reviews.active().filter(Exists(declared))
    for judge, team in sorted(set(touched.values_list("judge", "project__team"))):
        _recuse(log, round, judge, team)


def _recuse(log: Log, round: Round, judge: int, team: int) -> None:
    touched = Q(judge=judge, project__team=team)
    if not round.published_at:
        replace_reviews(log, round, list(live_reviews(round).filter(touched)))
    round.reviews.active().filter(touched).update(state=Review.State.RECUSED)


def _restore_reviews(conflict: ConflictOfInterest) -> None:
    """Bring back the reviews that the conflict had recused, with their marks."""
    conflict.judge.reviews.filter(state=Review.State.RECUSED, project__team=conflict.team).resume()


def _about(conflict: ConflictOfInterest) -> dict[str, str]:
    return {"person": conflict.judge.external_id, "team": conflict.team.external_id}
