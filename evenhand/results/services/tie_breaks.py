"""A short pairwise round among the projects tied at a prize line, and the decision it leads to."""

from collections.abc import Iterable
from itertools import count

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from evenhand.results.outcome import PrizeOutcome
from evenhand.results.release import whole_release
from evenhand.results.services.decisions import require_tie, scored_outcome, settle_tie
from events.access import Access, Permission
from events.models import Event, Prize
from judging.floor.plan import plan_of
from judging.models import Phase, RankingRun, Round
from judging.report.figures import chance
from judging.report.headline import LIKELY
from judging.selectors import runs
from judging.services.rounds import add_round, set_phase
from judging.services.runs import compute_run, rank_round

# A tie-break is short: a judge gets through this many projects in about half an hour.
MOST_FINALISTS = 6


def finalists(outcome: PrizeOutcome) -> list[str]:
    """Return whom a tie-break would be among: the best placed of the tied."""
    return [project.id for project in outcome.tied][
        : max(MOST_FINALISTS, 2 * outcome.contested_places)
    ]


def tie_breaks_for(event: Event, outcomes: Iterable[PrizeOutcome]) -> dict[Prize, Round]:
    """Return each prize's tie-break. One lasts for as long as the same projects tie for as much."""
    held = {
        (
            round.tie_break_for_id,
            round.places,
            frozenset(p.external_id for p in round.shortlist.all()),
        ): round
        for round in event.rounds.exclude(tie_break_for=None).prefetch_related("shortlist")
    }
    ties = {o.prize: (o.prize.pk, o.contested_places, frozenset(finalists(o))) for o in outcomes}
    return {prize: held[tie] for prize, tie in ties.items() if tie in held}


def hold_tie_break(access: Access, *, prize_id: str, run: RankingRun | None = None) -> Round:
    """Open a tie-break now, for the same judges. Asking again gives the same one."""
    outcome = _tied(access, prize_id, run)
    with access.writing(Permission.MANAGE):
        if held := tie_breaks_for(access.event, [outcome]):
            return held[outcome.prize]
        close_tie_breaks(access, [outcome.prize])  # Any that were for a tie that has changed.
        excluded = outcome.round.exclusions.filter(project=None).values("judge")
        panel = outcome.round.panel().exclude(pk__in=excluded)
        # A round's name is public, so it does not say which prize is in doubt.
        names = (_("Tie-break %d") % n for n in count(1))
        values = {
            "name": next(n for n in names if not access.event.rounds.filter(name__iexact=n)),
            "mode": Round.Mode.PAIRWISE,
            "tie_break_for": outcome.prize,
            "scope": Round.Scope.SHORTLIST,
            "shortlist": finalists(outcome),
            "places": outcome.contested_places,
            "duplicates": outcome.round.duplicates,
            "all_judges": False,
            "judges": list(panel.values_list("external_id", flat=True)),
            "opens_at": timezone.now(),
        }
        return add_round(access, values=values)


def settle_by_tie_break(access: Access, *, prize_id: str, run: RankingRun | None = None) -> None:
    """Close the tie-break and give the contested places to its leaders.

    A narrow lead is enough once no more comparisons can come, and the reason says how narrow.
    """
    outcome = _tied(access, prize_id, run)
    tie_break = tie_breaks_for(access.event, [outcome]).get(outcome.prize)
    if tie_break is None:
        raise Conflict(_("No tie-break has been held for this tie."), code="no_tie_break")
    with access.writing(Permission.MANAGE):
        fitted = rank_round(access, round_id=tie_break.external_id)
        compute_run.call(fitted.pk)  # Among a handful of projects, no fit needs a job.
        fitted.refresh_from_db()
        report, places = runs.documents(fitted).report, outcome.contested_places
        rows, counts = report["projects"], report["model"]["counts"]
        if any(row["unranked"] == "too-few-reviews" for row in rows):
            message = _("Not every contender has been compared yet.")
            raise Conflict(message, code="tie_break_unfinished")
        lead = rows[places - 1]["p_beats_next"] or 0
        is_level = round((rows[places - 1]["score"] or 0) - (rows[places]["score"] or 0), 6) == 0
        if is_level or (lead <= LIKELY and not _is_over(tie_break)):
            advice = (
                _("Share the prize, or decide it yourself.")
                if _is_over(tie_break)
                else _("Wait for the other judges, close the tie-break, or decide yourself.")
            )
            message = _(
                "The tie-break is too close to call: the chance that its order is right at the "
                "prize line is %s."
            )
            raise Conflict(f"{message % chance(lead)} {advice}", code="tie_break_tied")
        reason = _(
            "Decided by a pairwise tie-break among {ranked} contenders (comparisons: {reviews}, "
            "judges: {judges}). The chance that its order is right at the prize line is {lead}."
        ).format(lead=chance(lead), **counts)
        close_tie_breaks(access, [outcome.prize])
        chosen = [str(row["id"]) for row in rows[:places]]
        settle_tie(access, prize_id=prize_id, chosen=chosen, reason=reason, run=run)


def close_tie_breaks(access: Access, prizes: Iterable[Prize]) -> None:
    for round in access.event.rounds.filter(tie_break_for__in=prizes):
        if round.phase in (Phase.OPEN, Phase.PAUSED):
            set_phase(access, round_id=round.external_id, phase=Phase.CLOSED)


def _is_over(tie_break: Round) -> bool:
    """Return whether it is closed, or each of its judges has compared all that they may."""
    plan, compared = plan_of(tie_break), set()
    for judge, winner, loser in tie_break.comparisons.values_list("judge", "winner", "loser"):
        compared |= {(judge, winner), (judge, loser)}
    return tie_break.phase == Phase.CLOSED or all(
        len(keys) < 2 or all((judge.pk, key) in compared for key in keys)
        for judge in tie_break.panel()
        for keys in [plan.keys[plan.reach(judge)].tolist()]
    )


def _tied(access: Access, prize_id: str, run: RankingRun | None) -> PrizeOutcome:
    access.require_writable(Permission.MANAGE)
    outcome = scored_outcome(whole_release(access, using=run), prize_id, run)
    require_tie(outcome)
    return outcome
