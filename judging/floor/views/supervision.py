"""A round's floor in the admin."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from events.access import Access, Permission
from events.web.admin.base import admin_page, run_action
from events.web.confirmation import confirming
from events.web.pages import event_page
from judging.floor import selectors
from judging.floor.live import FloorStatus, floor_status
from judging.floor.models import Tap
from judging.floor.services.paper import remove_paper_row
from judging.floor.services.supervision import restore_team, set_on_floor, settle_held
from judging.models import Round
from judging.selectors import rounds
from judging.selectors.outlook import prize_outlook
from judging.selectors.overview import BASELINE_NEEDED

JUDGES_SHOWN, TABLES_PER_PAGE, TAPS_PER_PAGE = 20, 300, 100
LITTLE_GAIN = 5  # Percentage points.


@event_page(Permission.MANAGE, post=True)
def floor(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    if request.method == "POST":
        return run_action(request, lambda: _press(request, access, round_id), back=request.path)
    round = rounds.round(access, round_id)
    live = floor_status(access, round)
    page = Paginator(range(len(live.plan.stands)), TABLES_PER_PAGE).get_page(
        request.GET.get("page")
    )
    return admin_page(
        request,
        "floor/live.html",
        title=_("Floor"),
        round=round,
        live=live,
        judges=live.judges[: None if "everyone" in request.GET else JUDGES_SHOWN],
        page=page,
        map=_map(live, list(page)),
        gain=_gain(access, round, live),
        little=LITTLE_GAIN,
        has_badges=access.event.badges.exists(),
    )


def _gain(access: Access, round: Round, live: FloorStatus) -> float | None:
    """Return how many points surer more reviews could make any prize, once the baseline is in."""
    if not (
        round.is_open
        and live.plan.focus_left
        and live.baseline_in >= BASELINE_NEEDED * live.baseline
    ):
        return None
    size = {"projects": len(live.plan.stands), "judged": int(live.occupancy.looks.sum())}
    gains = (
        100 * (step["confidence"] - prize["confidence"])
        for prize in prize_outlook(access, round, **size)["prizes"]
        for step in prize["with_more"]
    )
    return max(gains, default=None)


def _press(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    if project_id := request.POST.get("restore"):
        restore_team(access, round_id=round_id, project_id=project_id)
        messages.success(request, _("Judges are sent to that table again."))
    elif "on" in request.POST:
        set_on_floor(access, round_id=round_id, on=request.POST["on"] == "yes")
    return redirect(request.path)


def _map(live: FloorStatus, places: list[int]) -> dict[str, SafeString]:
    """Render each zone's cells. A template loop would cost more than the rest of the page."""
    absent, zones = {team.stand.pk for team in live.absent}, dict[str, list[tuple[object, ...]]]()
    looks, present = live.occupancy.looks.tolist(), live.occupancy.present.tolist()
    for place in places:
        stand, count = live.plan.stands[place], looks[place]
        level = "unseen" if not count else "some" if count < live.occupancy.baseline else "enough"
        state, sign = ("away", " ✕") if stand.pk in absent else ("", "")
        state, sign = ("here", " ●") if present[place] else (state, sign)
        cell = (level, state, stand.title, stand.table or "–", count, sign)
        zones.setdefault(stand.zone, []).append(cell)
    cell_html = '<li class="{} {}" title="{}"><b>{}</b> {}{}</li>'
    return {zone: format_html_join("", cell_html, cells) for zone, cells in zones.items()}


@event_page(Permission.MANAGE, post=True)
def taps(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    """List the taps that are held, not counted, or from paper."""
    if request.method == "POST":
        return run_action(
            request, lambda: _settle(request, access, round_id), back=request.get_full_path()
        )
    round = rounds.round(access, round_id)
    stored, shown = selectors.taps(access, round), request.GET.get("show")
    lists = {
        "refused": stored.filter(status=Tap.Status.REFUSED),
        "paper": stored.filter(on_paper=True),
    }
    shown = shown if shown in lists else "held"
    rows = lists.get(shown, stored.filter(status=Tap.Status.HELD))
    page = Paginator(rows, TAPS_PER_PAGE).get_page(request.GET.get("page"))
    others = access.event.projects.filter(
        external_id__in=[t.said.get("previous", "") for t in page]
    )
    titles = dict(others.values_list("external_id", "version__title"))
    return admin_page(
        request,
        "floor/taps.html",
        title=_("Late and paper marks"),
        round=round,
        shown=shown,
        page=page,
        rows=[
            (
                tap,
                round.rubric.describe(tap.said.get("marks", {})),
                round.rubric.describe_answers(tap.said.get("answers", {})),
                titles.get(tap.said.get("previous")),
            )
            for tap in page
        ],
    )


def _settle(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    named = request.POST.getlist("remove") or request.POST.getlist("tap")
    chosen = [int(pk) for pk in named if pk.isdecimal() and len(pk) < 18]
    if chosen and "remove" in request.POST:
        with confirming(request, _("Remove this row?"), button=_("Remove")):
            remove_paper_row(access, round_id=round_id, tap_id=chosen[0])
        messages.success(request, _("The row no longer counts."))
        return redirect(request.get_full_path())
    accept = "accept" in request.POST
    with confirming(request, _("Decline these marks?"), button=_("Decline")):
        settled = settle_held(access, round_id=round_id, taps=chosen, accept=accept)
        if settled and not accept:
            access.warn(_("Marks that can then never count: %d.") % settled)
    messages.success(request, (_("Accepted: %d.") if accept else _("Declined: %d.")) % settled)
    return redirect(request.path)
