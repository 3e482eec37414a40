from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid, NotFound
from evenhand.core.models import validate
from evenhand.results import actions
from evenhand.results.awards import Proposal, proposals
from evenhand.results.models import Award, Decision, Publication
from evenhand.results.selectors import given_elsewhere
from events.access import Access
from events.models import Prize
from judging.models import Phase, RankingRun
from judging.selectors import runs
from judging.services.rounds import changing_round, set_phase


def settle_tie(
    access: Access,
    *,
    round_id: str,
    number: int,
    prize_id: str,
    chosen: Sequence[str],
    reason: str = "",
) -> None:
    """Choose among the tied projects. More of them than there are places makes a shared prize."""
    with changing_round(access, round_id) as (log, _round):
        run = runs.finished_run(access, round_id, number)
        proposal = current_proposal(access, run, prize_id)
        if proposal.decision and set(proposal.decision.chosen) == set(chosen):
            return
        tied = [candidate.id for candidate in proposal.tied]
        require_tie(proposal)
        if set(chosen) - set(tied) or len(set(chosen)) < proposal.contested_places:
            message = _("Choose at least %d of the tied projects.") % proposal.contested_places
            raise Invalid({"chosen": [message]})
        if len(set(chosen)) < len(tied) and not reason.strip():
            message = _("Say why the others lose out. The results will show it.")
            raise Invalid({"reason": [message]})
        clear = [winner.id for winner in proposal.winners if winner.id not in tied]
        picked = [project for project in tied if project in chosen]
        run.decisions.filter(prize=proposal.prize).delete()  # One on terms that have changed.
        decision = Decision(
            terms=proposal.prize.terms,
            run=run,
            prize=proposal.prize,
            winners=[*clear, *picked],
            chosen=picked,
            reason=reason.strip(),
        )
        validate(decision)
        decision.save()
        log.record(actions.TIE_SETTLED, prize=prize_id, run=number, chosen=picked, note=reason)
        _require_within_limit(access, run)


def unsettle_tie(access: Access, *, round_id: str, number: int, prize_id: str) -> None:
    with changing_round(access, round_id) as (log, _round):
        run = runs.finished_run(access, round_id, number)
        if run.decisions.filter(prize__external_id=prize_id).delete()[0]:
            log.record(actions.TIE_REOPENED, prize=prize_id, run=number)


def record_awards(access: Access, publication: Publication) -> None:
    """Part of publishing, inside that transaction."""
    proposed = proposals(access, publication.run)
    if undecided := [proposal.prize.name for proposal in proposed if proposal.tied]:
        message = _("The scores cannot tell who wins %s. Settle the tie under Awards first.")
        raise Conflict(message % ", ".join(undecided), code="tie_undecided")
    _require_within_limit(access, publication.run)
    close_tie_breaks(access, [proposal.prize for proposal in proposed])
    keys = dict(access.event.projects.values_list("external_id", "pk"))
    for proposal in proposed:
        decision = proposal.decision
        Award.objects.bulk_create(
            Award(
                publication=publication,
                prize=proposal.prize,
                prize_name=proposal.prize.name,
                project_id=keys[winner.id],
                title=winner.title,
                shared=after_tie and len(proposal.winners) > proposal.prize.places,
                reason=decision.reason if decision and after_tie else "",
            )
            for winner in proposal.winners
            for after_tie in [bool(decision and winner.id in decision.chosen)]
        )


def close_tie_breaks(access: Access, prizes: Sequence[Prize]) -> None:
    for round in access.event.rounds.filter(tie_break_for__in=prizes):
        if round.phase in (Phase.OPEN, Phase.PAUSED):
            set_phase(access, round_id=round.external_id, phase=Phase.CLOSED)


def require_tie(proposal: Proposal) -> None:
    if not proposal.tied:
        raise Conflict(_("This prize has no open tie."), code="no_tie")


def current_proposal(access: Access, run: RankingRun, prize_id: str) -> Proposal:
    runs.require_current(run)
    for proposal in proposals(access, run):
        if proposal.prize.external_id == prize_id:
            return proposal
    raise NotFound(_("This round decides no such prize."))


def _require_within_limit(access: Access, run: RankingRun) -> None:
    """Proposals keep to the limit by themselves, but decisions need not."""
    if limit := access.event.max_prizes_per_team:
        teams = dict(access.event.projects.values_list("external_id", "team"))
        wins = Counter(teams[w.id] for proposal in proposals(access, run) for w in proposal.winners)
        elsewhere = given_elsewhere(access, run.round)
        wins.update(award.project.team_id for award in elsewhere if award.project.team_id in wins)
        if max(wins.values(), default=0) > limit:
            message = _("The decisions on ties would give one team more than %d prizes.") % limit
            raise Conflict(message, code="over_prize_limit")
