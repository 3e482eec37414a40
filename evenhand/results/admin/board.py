"""The Awards board: every prize with its winners, people's decisions, and the one Publish."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.progress import Progress
from evenhand.results import checks
from evenhand.results.admin.confirmation import confirm_publishing
from evenhand.results.admin.publishing import after_publishing, publish_or_queue
from evenhand.results.disclosures import disclose, teams_with_organizers
from evenhand.results.funding.proposal import Funding, as_amounts
from evenhand.results.models import MAX_REASON, Award
from evenhand.results.outcome import PrizeOutcome
from evenhand.results.release import Release, board
from evenhand.results.services import decisions, publishing
from evenhand.results.services.tie_breaks import hold_tie_break, settle_by_tie_break, tie_breaks_for
from evenhand.results.sources import Entrant
from events.access import Access, Permission
from events.services.catalogue import MAX_ROWS, PRIZES, reorder_prizes
from events.web.admin.jobs import FinishedJob, start_job, waits_for_job
from events.web.admin.scoping import remember_event
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.floor.lookup import ProjectLookup
from judging.models import Round
from judging.services.runs import compute_run

# So many projects have a box to tick. Any other is typed in, and helped by so many titles.
MOST_CHOICES, MOST_SUGGESTIONS = 12, 2000


class BoardForm(forms.Form):
    """Any of the board's forms. The button that was pressed names the action."""

    action = forms.SlugField()
    prize = forms.SlugField(required=False)
    team = forms.SlugField(required=False)
    another = forms.CharField(required=False, max_length=300)
    reason = forms.CharField(required=False, max_length=MAX_REASON)
    fingerprint = forms.SlugField(required=False)


@dataclass(frozen=True)
class PrizeRow:
    outcome: PrizeOutcome
    choices: list[tuple[Entrant, float | None]]  # With its chance of beating the last winner.
    has_others: bool
    typed: dict[str, Any]
    tie_break: Round | None
    published: list[Award]
    funding: Funding | None

    @property
    def differs_from_published(self) -> bool:
        public = {award.project_id: award.amount for award in self.published if award.project_id}
        amounts = as_amounts(self.outcome.amounts)
        planned = {winner.pk: amounts.get(winner.id) for winner in self.outcome.winners}
        return bool(self.published) and public != planned


@event_page(Permission.MANAGE, post=True)
@waits_for_job
def awards(request: HttpRequest, access: Access, job: FinishedJob | None) -> HttpResponse:
    if job and job.result is None:  # It ranked.
        return redirect(request.path)
    if job:
        return after_publishing(request, access, job.result)
    remember_event(request, access.event.slug)
    attempt = Attempt(request, BoardForm(posted(request)))
    if attempt.form.is_bound:
        with attempt:
            values = attempt.values()
            anchor = f"#prize-{values['prize']}" if values["prize"] else ""
            return _act(request, access, **values) or redirect(request.path + anchor)
    release = board(access)
    standing = [project for project in release.sources.projects.values() if project.is_standing]
    return attempt.render_admin(
        "admin/results/awards.html",
        title=_("Awards"),
        release=release,
        rows=list(_rows(request, release)),
        close_calls=sum(outcome.has_open_tie for outcome in release.outcomes),
        blockers=list(checks.blockers(access, release)),
        notes=list(checks.notes(access, release)),
        insiders=teams_with_organizers(access),
        titles=sorted({p.title for p in standing}) if len(standing) <= MOST_SUGGESTIONS else [],
        refused=request.POST.get("prize", ""),
        reason="" if "prize" in request.POST else request.POST.get("reason", ""),
    )


def _act(
    request: HttpRequest,
    access: Access,
    *,
    action: str,
    prize: str,
    team: str,
    another: str,
    reason: str,
    fingerprint: str,
) -> HttpResponse | None:
    match action:
        case "rank":
            if pending := [run.pk for run in publishing.rank_rounds(access) if not run.is_done]:
                return start_job(request, access, finish_rankings, run_ids=pending)
        case "top" | "up" | "down":
            _move(access, prize, by={"top": -MAX_ROWS, "up": -1, "down": 1}[action])
        case "give":
            winners = request.POST.getlist("winners") + (
                [_named(access, another)] if another else []
            )
            if not winners:
                raise Invalid({"": [_("Tick a project, or press “Do not award it”.")]})
            decisions.decide_prize(access, prize_id=prize, winners=winners, reason=reason)
        case "withhold":
            decisions.decide_prize(access, prize_id=prize, winners=[], reason=reason)
        case "undo":
            with confirming(request, _("Take the decision back?"), button=_("Take it back")):
                decisions.withdraw_decision(access, prize_id=prize)
        case "follow":
            decisions.follow_score_order(access)
        case "hold_tie_break":
            round = hold_tie_break(access, prize_id=prize)
            return redirect("admin:round", access.event.slug, round.external_id)
        case "by_tie_break":
            settle_by_tie_break(access, prize_id=prize)
        case "disclose":
            disclose(access, team_id=team)
        case "publish":
            publishing.rank_rounds(access, all_stale=False)
            release = board(access)
            checks.require_none(checks.blockers(access, release))
            confirm_publishing(request, access, _("Publish the results?"), release)
            return publish_or_queue(request, access, reason=reason, fingerprint=fingerprint)
    return None


def finish_rankings(access: Access, progress: Progress, *, run_ids: list[int]) -> None:
    """Give the board one job to wait for. The runs' own jobs have usually come first."""
    for run_id in run_ids:
        compute_run.call(run_id)


def _move(access: Access, prize_id: str, *, by: int) -> None:
    order = list(PRIZES.rows(access).values_list("external_id", flat=True))
    if prize_id in order:
        place = max(order.index(prize_id) + by, 0)
        order.remove(prize_id)
        order.insert(place, prize_id)
    reorder_prizes(access, prize_ids=order)


def _named(access: Access, typed: str) -> str:
    rows = access.event.projects.in_judging().values_list(
        "external_id", "version__title", "table__label"
    )
    return ProjectLookup(
        {id: title for id, title, _table in rows},
        ((title, id) for id, title, _table in rows),
        ((id, id) for id, _title, _table in rows),
        ((table or "", id) for id, _title, table in rows),
    ).project(typed)


def _rows(request: HttpRequest, release: Release) -> Iterable[PrizeRow]:
    tie_breaks = tie_breaks_for(release.access.event, release.outcomes)
    published = release.published.prizes()
    for outcome in release.outcomes:
        typed, budget = _typed(request, outcome), release.sources.budgets.get(outcome.prize.pk)
        standing = [p for p in release.sources.entrants(outcome.prize) if p.is_standing]
        likely = [*outcome.proposed, *outcome.tied, *outcome.runners_up]
        everyone = standing if len(standing) <= MOST_CHOICES else []
        ticked = [project for project in standing if project.id in typed["winners"]]
        listed = list(dict.fromkeys([*likely, *everyone]))[: MOST_CHOICES + len(outcome.proposed)]
        yield PrizeRow(
            outcome,
            choices=[(p, outcome.tied.get(p)) for p in dict.fromkeys([*listed, *ticked])],
            has_others=not set(standing) <= set(listed),
            typed=typed,
            tie_break=tie_breaks.get(outcome.prize),
            published=[award for award in published if award.prize == outcome.prize],
            funding=Funding(release, outcome, budget) if budget else None,
        )


def _typed(request: HttpRequest, outcome: PrizeOutcome) -> dict[str, Any]:
    """Return what a prize's form holds: as it was just refused, or else as it stands."""
    if request.POST.get("prize") == outcome.prize.external_id and "reason" in request.POST:
        return request.POST.dict() | {"winners": request.POST.getlist("winners")}
    reason = outcome.decision.reason if outcome.decision else ""
    return {"winners": [winner.id for winner in outcome.winners], "reason": reason}
