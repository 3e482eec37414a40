"""A short pairwise round among the projects tied at a prize line, and the decision it leads to."""

from itertools import count

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from evenhand.results.awards import Proposal
from evenhand.results.services.awards import (
    close_tie_breaks,
    current_proposal,
    require_tie,
    settle_tie,
)
from events.access import Access
from judging.models import Round
from judging.report.figures import chance
from judging.report.headline import LIKELY
from judging.selectors import runs
from judging.services.rounds import add_round, changing_round
from judging.services.runs import compute_run, rank_round


def hold_tie_break(access: Access, *, round_id: str, number: int, prize_id: str) -> Round:
    """It opens now, for the same judges. Asking again gives the same one."""
    with changing_round(access, round_id) as (_log, round):
        proposal = _tied(access, round_id, number, prize_id)
        if proposal.tie_break:
            return proposal.tie_break
        close_tie_breaks(access, [proposal.prize])  # Any that were for a tie that has changed.
        excluded = round.exclusions.filter(project=None).values("judge")
        panel = round.panel().exclude(pk__in=excluded)
        # A round's name is public, so it does not say which prize is in doubt.
        names = (_("Tie-break %d") % n for n in count(1))
        values = {
            "name": next(n for n in names if not access.event.rounds.filter(name__iexact=n)),
            "mode": Round.Mode.PAIRWISE,
            "tie_break_for": proposal.prize,
            "scope": Round.Scope.SHORTLIST,
            "shortlist": proposal.finalists,
            "places": proposal.contested_places,
            "duplicates": round.duplicates,
            "all_judges": False,
            "judges": list(panel.values_list("external_id", flat=True)),
            "opens_at": timezone.now(),
        }
        return add_round(access, values=values)


def settle_by_tie_break(access: Access, *, round_id: str, number: int, prize_id: str) -> None:
    """Close the tie-break and give the contested places to its leaders, if it has clear ones."""
    with changing_round(access, round_id):
        proposal = _tied(access, round_id, number, prize_id)
        if proposal.tie_break is None:
            raise Conflict(_("No tie-break has been held for this tie."), code="no_tie_break")
        run = rank_round(access, round_id=proposal.tie_break.external_id)
        compute_run.call(run.pk)  # Among a handful of projects, no fit needs a job.
        run.refresh_from_db()
        report, places = runs.documents(run).report, proposal.contested_places
        rows, counts = report["projects"], report["model"]["counts"]
        if any(row["unranked"] == "too-few-reviews" for row in rows):
            message = _("Not every contender has been compared yet.")
            raise Conflict(message, code="tie_break_unfinished")
        lead = rows[places - 1]["p_beats_next"] or 0
        if lead <= LIKELY:
            message = _(
                "The tie-break is too close to call: the chance that its order is right at the "
                "prize line is %s. Wait for more comparisons, or decide yourself."
            )
            raise Conflict(message % chance(lead), code="tie_break_tied")
        reason = _(
            "Decided by a pairwise tie-break among {ranked} contenders (comparisons: {reviews}, "
            "judges: {judges}). The chance that its order is right at the prize line is {lead}."
        ).format(lead=chance(lead), **counts)
        chosen = [str(row["id"]) for row in rows[:places]]
        close_tie_breaks(access, [proposal.prize])
        settle_tie(
            access,
            round_id=round_id,
            number=number,
            prize_id=prize_id,
            chosen=chosen,
            reason=reason,
        )


def _tied(access: Access, round_id: str, number: int, prize_id: str) -> Proposal:
    proposal = current_proposal(access, runs.finished_run(access, round_id, number), prize_id)
    require_tie(proposal)
    return proposal
