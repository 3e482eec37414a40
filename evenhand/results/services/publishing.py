"""Publishes the whole event, one round or the vote. All three write a `Release`."""

from collections.abc import Callable
from copy import copy

from django.utils.translation import gettext as _

from audit.keys import current_signer
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import save_changes, validate
from evenhand.results import actions, checks, hooks
from evenhand.results.models import Award, Publication, Scorecard
from evenhand.results.outcome import State
from evenhand.results.release import (
    Release,
    newest_rankings,
    round_release,
    vote_release,
    whole_release,
)
from evenhand.results.scorecards import draft_scorecards
from evenhand.results.selectors import pending_rounds, stored_results
from evenhand.results.services.planning import writing_as_planned
from evenhand.results.services.tie_breaks import close_tie_breaks
from events.access import Access, Permission
from judging.actions import ROUND_REOPENED
from judging.meeting.services import end_meeting
from judging.models import Amendment, Phase, RankingRun
from judging.selectors import rounds, runs
from judging.services.conflicts import enforce_conflicts
from judging.services.rounds import amend, conclude_if_all_published, require_unpublished, set_phase
from judging.services.runs import rank_round
from voting.models import PublishedTally
from voting.selectors.polls import find_poll, poll_of
from voting.services.polls import set_sharing
from voting.services.publishing import record_tally, seal_poll


def publish(access: Access, *, reason: str = "", fingerprint: str = "") -> Release:
    """Publish every round, every prize and a closed vote, or correct what is published.

    With `fingerprint`, it refuses if the winners are no longer those of that preview.
    """
    access.require_writable(Permission.MANAGE)
    checks.require_none(checks.deadline_checks(access.event))
    rank_rounds(access, all_stale=False)

    def plan() -> Release:
        release = whole_release(access)
        checks.require_none(checks.blockers(access, release))
        if not release.is_current:
            raise Conflict(
                _("A ranking is being computed. Try again in a moment."), code="run_not_finished"
            )
        is_ranked = any(runs.ranks_any(r.run) for r in release.rankings if r.run)
        if not (is_ranked or release.tally or any(o.winners for o in release.outcomes)):
            raise _nothing_ranked()
        if fingerprint not in ("", release.fingerprint):
            message = _("The winners are no longer those that you saw. Check them, then publish.")
            raise Conflict(message, code="winners_changed")
        _require_reason(release.needs_reason, reason)
        return release

    if (poll := find_poll(access)) and poll.has_closed and not poll.sealed_at:
        plan()  # Sealing is for good, so it waits until all else is ready.
        seal_poll(access)
    return _write(access, plan, reason)


def publish_round(access: Access, *, round_id: str, number: int) -> Publication:
    """Publish one run and close its round, with the prizes that are determined by now."""
    access.require_writable(Permission.MANAGE)

    def plan() -> Release:
        run = runs.finished_run(access, round_id, number)
        round, published = run.round, stored_results(access)
        if round.published_at and published.pick(round_id).run_id == run.pk:
            return Release(access, published, [])
        require_unpublished(round)
        checks.require_none(checks.deadline_checks(access.event))
        runs.require_unaltered(run)
        release = round_release(access, run)
        checks.require_none(checks.evidence_checks(access, release.rankings[-1:], [round]))
        runs.require_current(run)
        if not runs.ranks_any(run):
            raise _nothing_ranked()
        # While another round is to come, a close call can follow with that.
        if not pending_rounds(access.event).exclude(pk=round.pk).exists():
            ties = (outcome for outcome in release.outcomes if outcome.state == State.CLOSE_CALL)
            checks.require_none(checks.decision_checks(access.event, ties))
        return release

    name = rounds.round(access, round_id).name
    _write(access, plan, _("Brought into line with the results of %s.") % name, round_id=round_id)
    return stored_results(access).pick(round_id)


def publish_vote(
    access: Access, *, share_narrow: bool | None = None, reason: str = ""
) -> PublishedTally:
    """Seal a closed vote's ballots, and publish its tally with the prizes that are determined."""
    seal_poll(access)

    def plan() -> Release:
        poll = copy(poll_of(access))
        poll.share_narrow = poll.share_narrow if share_narrow is None else share_narrow
        release = vote_release(access, poll)
        _require_reason(release.corrects_tally, reason)
        return release

    if share_narrow not in (None, poll_of(access).share_narrow):
        plan()  # A refusal has to come before the choice is stored.
        set_sharing(access, share_narrow=bool(share_narrow))
    _write(access, plan, reason or _("Brought into line with the community vote."))
    return poll_of(access).tallies.latest("number")


def rank_rounds(access: Access, *, all_stale: bool = True) -> list[RankingRun]:
    """Rank each round that needs it. Without `all_stale`, an unpublished ranking stays as seen."""
    with access.writing(Permission.MANAGE) as log:
        for round in rounds.rounds(access).exclude(published_at=None):
            enforce_conflicts(log, round)
    return [
        rank_round(access, round_id=round.external_id)
        for round, run, is_current, closes in list(newest_rankings(access, stored_results(access)))
        if not is_current and (all_stale or not (run and closes))
    ]


def reopen(access: Access, *, round_id: str, reason: str, scoring: bool = False) -> None:
    """Let organizers change the round again and, with `scoring`, judges too.

    The published results stay up, marked as under review.
    """
    with access.writing(Permission.MANAGE) as log:
        round = rounds.round(access, round_id)
        if not reason.strip():
            raise Invalid({"reason": [_("Say why. The results page will show it.")]})
        if ended := round.published_at:
            opens_at = round.opens_at if round.start < ended else None
            closes_at = min(ended, round.closes_at or ended)
            save_changes(
                round, {"published_at": None, "opens_at": opens_at, "closes_at": closes_at}
            )
            round.note_close_by_hand()
            amend(round, Amendment.Kind.REOPENED, reason=reason)
            log.record(ROUND_REOPENED, round=round_id, note=reason)
            enforce_conflicts(log, round)
            if scoring:
                set_phase(access, round_id=round_id, phase=Phase.OPEN)


def _write(
    access: Access, plan: Callable[[], Release], reason: str, *, round_id: str = ""
) -> Release:
    event, signer = access.event, current_signer()

    def prepare() -> tuple[Release, list[Scorecard]]:
        release = plan()
        if release.poll and not release.poll.sealed_at:
            message = _("The vote has just closed. Check its winners, then publish.")
            raise Conflict(message, code="winners_changed")
        ranked = [version.publication for version in release.versions if version.has_new_scorecards]
        for version in release.versions:
            runs.require_unaltered(version.publication.run)
            hooks.call(hooks.BEFORE_LOCKING, version.publication.run)
        return release, [card for publication in ranked for card in draft_scorecards(publication)]

    with writing_as_planned(access, prepare, round_id=round_id) as (log, (release, scorecards)):
        if release.is_empty:
            return release
        close_tie_breaks(
            access, [outcome.prize for outcome in release.outcomes if outcome.is_decided]
        )
        for version in release.versions:
            publication, round = version.publication, version.publication.round
            if version.closes:
                round.published_at = publication.published_at
                round.save(update_fields=["published_at"])
                end_meeting(log, round)
            elif publication.is_correction:
                publication.reason = reason.strip()
            validate(publication)
            publication.save()
            Award.objects.bulk_create(version.awards)
            log.record(
                actions.PUBLISHED,
                round=round.external_id,
                run=publication.run.number,
                version=publication.number,
                inputs=publication.run.inputs_hash,
                result=publication.run.result_hash,
                note=publication.reason,
            )
            hooks.call(hooks.FOR_EACH_VERSION, log, publication, signer)
        Scorecard.objects.bulk_create(scorecards)
        if release.poll and release.tally and release.changes_tally:
            record_tally(
                log, release.poll, release.tally, reason=reason if release.corrects_tally else ""
            )
        conclude_if_all_published(event)
        hooks.call(hooks.AFTER_PUBLISHING, event)
    return release


def _require_reason(is_needed: bool, reason: str) -> None:
    if is_needed and not reason.strip():
        raise Invalid({"reason": [_("Say why the result changes. The results will show it.")]})


def _nothing_ranked() -> Conflict:
    return Conflict(_("No project has enough reviews to be ranked."), code="nothing_ranked")
