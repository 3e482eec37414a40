"""Finds what publishing has to wait for, and what is only worth a mention."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenhand.core.errors import Closed, Conflict
from evenhand.results.disclosures import teams_with_organizers
from evenhand.results.outcome import PrizeOutcome, State
from evenhand.results.release import Ranking, Release
from events.access import Access
from events.models import Event
from judging.floor.selectors import held_count
from judging.inputs import judged_pairs
from judging.models import Round
from judging.selectors import dashboard, runs
from judging.selectors.conflicts import detected_conflicts
from voting.selectors.polls import find_poll
from voting.selectors.review import review_queue


@dataclass(frozen=True)
class Check:
    code: str
    detail: str
    url: str  # The admin page on which to deal with it.


def require_none(blockers: Iterable[Check]) -> None:
    """Refuse with the first one's code, and with all of them as `waiting_for`."""
    if found := list(blockers):
        kind = Closed if found[0].code == "submissions_open" else Conflict
        detail = " ".join(check.detail for check in found)
        raise kind(detail, code=found[0].code, waiting_for=[asdict(check) for check in found])


def blockers(access: Access, release: Release) -> Iterator[Check]:
    """Yield whatever would make the whole event's results wrong."""
    yield from deadline_checks(access.event)
    yield from evidence_checks(access, release.rankings, access.event.rounds.all())
    for round, run, is_current, closes in release.rankings:
        if run and closes and not is_current:
            detail = _("Scores, entries or rules of %s have changed since it was ranked.") % round
            yield Check("run_stale", detail, _page(access.event, "awards", anchor="rankings"))
    yield from decision_checks(access.event, release.outcomes)


def deadline_checks(event: Event) -> Iterator[Check]:
    if not event.has_closed() or event.teams.filter(extended_until__gt=timezone.now()).exists():
        detail = _("Submissions are still open, for everyone or for a team with an extension.")
        yield Check("submissions_open", detail, _page(event, "overview"))


def evidence_checks(
    access: Access, rankings: Iterable[Ranking], rounds: Iterable[Round]
) -> Iterator[Check]:
    """Yield the doubts about what these rounds have collected, and these rankings count."""
    event = access.event
    for round in rounds:
        if held := held_count(round):
            detail = ngettext(
                "{count} mark from a phone is held in {round}. Count it or decline it.",
                "{count} marks from phones are held in {round}. Count them or decline them.",
                held,
            ).format(count=held, round=round)
            yield Check("marks_held", detail, _page(event, "floor_taps", round.external_id))
    if suspected := detected_conflicts(access):
        teams = dict(event.projects.values_list("external_id", "team"))
        counted = {
            (judge, teams[project])
            for ranking in rankings
            if ranking.run
            for judge, project in judged_pairs(runs.documents(ranking.run).inputs)
            if project in teams
        }
        for found in suspected:
            if (found["judge"].external_id, found["team"].pk) in counted:
                detail = _("{judge} judged {team}, and may have a conflict of interest. {reason}.")
                yield Check("conflict_unruled", detail.format(**found), _page(event, "conflicts"))
    for team in teams_with_organizers(access).filter(disclosure=None):
        detail = _("An organizer or site admin is on %s. Acknowledge that first.") % team
        yield Check("organizer_on_team", detail, _page(event, "awards", anchor="disclosures"))


def decision_checks(event: Event, outcomes: Iterable[PrizeOutcome]) -> Iterator[Check]:
    for outcome in outcomes:
        url = _page(event, "awards", anchor=f"prize-{outcome.prize.external_id}")
        if outcome.state == State.CLOSE_CALL:
            yield Check(
                "tie_undecided", _("The scores cannot tell who wins %s.") % outcome.prize, url
            )
        elif outcome.state == State.UNDECIDED:
            yield Check("prize_undecided", _("%s needs a decision.") % outcome.prize, url)


def notes(access: Access, release: Release) -> Iterator[Check]:
    """Yield what an organizer should know before publishing, but need not wait for."""
    event, poll = access.event, find_poll(access)
    for round in (ranking.round for ranking in release.rankings if ranking.closes):
        progress = dashboard.progress(access, round)
        if missing := progress.assigned - progress.submitted:
            detail = ngettext(
                "{round} is {count} judgment short of its plan, and is published without it.",
                "{round} is {count} judgments short of its plan, and is published without them.",
                missing,
            ).format(count=missing, round=round)
            yield Check("unfinished", detail, _page(event, "round", round.external_id))
    for outcome in release.outcomes:
        if (
            outcome.is_decided
            and not (outcome.decision or outcome.is_open_ended)
            and len(outcome.winners) < outcome.prize.places
        ):
            detail = _("%s has too few ranked entrants to fill its places.") % outcome.prize
            anchor = f"prize-{outcome.prize.external_id}"
            yield Check("too_few_entrants", detail, _page(event, "awards", anchor=anchor))
    if poll and not poll.has_closed:
        detail = _("The community vote has not closed. Its prizes follow when you publish again.")
        yield Check("voting_open", detail, _page(event, "vote"))
    elif poll and release.changes_tally and review_queue(access, poll).cases:
        detail = _("Suspicious ballots are still waiting for your review, and would count.")
        yield Check("ballots_flagged", detail, _page(event, "vote_review"))
    elif poll and release.changes_tally and review_queue(access, poll).unchecked:
        detail = _("Restored ballots have not been checked for stuffing, and would count.")
        yield Check("ballots_flagged", detail, _page(event, "vote_review"))
    if event.visibility == Event.Visibility.DRAFT:
        detail = _("The event is a draft, so only its own people will see the results.")
        yield Check("draft", detail, _page(event, "overview"))


def _page(event: Event, route: str, *args: str, anchor: str | None = None) -> str:
    return reverse(f"admin:{route}", args=[event.slug, *args], fragment=anchor)
