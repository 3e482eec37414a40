"""A round's home in the admin, and its buttons."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from evenhand.core.errors import NotFound
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.admin.scoping import event_button, remember_event
from events.web.confirmation import confirming
from events.web.pages import event_page
from judging.models import Phase
from judging.modes import mode_of
from judging.selectors import rounds, runs
from judging.selectors.overview import figures, pairwise_figures
from judging.services.assignments import give_back_reviews, relieve_judge
from judging.services.focus import send_focus_batch
from judging.services.reminders import remind_judges
from judging.services.rounds import set_phase

JUDGES_SHOWN, PROJECTS_SHOWN = 40, 15


@event_page(Permission.MANAGE)
def home(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    remember_event(request, access.event.slug)
    round = rounds.round(access, round_id)
    if not mode_of(round).has_reviews:
        template, shown = "dashboard_pairwise.html", pairwise_figures(access, round)
        judges, short = shown["activity"].judges, shown["activity"].under_seen[:PROJECTS_SHOWN]
    else:
        template, shown = "dashboard.html", figures(access, round)
        judges, short = shown["judges"], shown["under_reviewed"][:PROJECTS_SHOWN]
        shown["addresses"] = ", ".join(row.judge.email for row in judges if row.left)
    projects = access.event.projects.filter(external_id__in=[row.project for row in short])
    titles = dict(projects.values_list("external_id", "version__title"))
    return admin_page(
        request,
        f"admin/judging/{template}",
        title=round.name,
        round=round,
        rounds=rounds.rounds(access),
        run=runs.runs(access, round).first(),
        first_judges=judges[: None if "everyone" in request.GET else JUDGES_SHOWN],
        first_projects=[(titles[row.project], row) for row in short],
        **shown,
    )


@event_button
def phase(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    if (wanted := request.POST.get("phase", Phase.OPEN)) not in (
        Phase.OPEN,
        Phase.PAUSED,
        Phase.CLOSED,
    ):
        raise NotFound
    set_phase(access, round_id=round_id, phase=wanted)
    return redirect("admin:round", access.event.slug, round_id)


@event_button
def focus(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    sent = send_focus_batch(access, round_id=round_id)
    if sent is None:
        messages.info(request, _("The batch is being planned. It appears here within a minute."))
    elif sent:
        messages.success(request, _("Focus reviews sent to the judges: %d.") % sent)
    else:
        messages.warning(
            request, _("No judge who has joined is free to add a review that would help.")
        )
    return redirect("admin:round", access.event.slug, round_id)


@event_button
def remind(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    with confirming(request, _("Remind the judges?"), button=_("Send")):
        sent = remind_judges(access, round_id=round_id)
    messages.success(request, _("Reminders sent: %d. Nobody gets two in an hour.") % sent)
    return redirect("admin:round", access.event.slug, round_id)


@event_button
def relieve(request: HttpRequest, access: Access, round_id: str, judge_id: str) -> HttpResponse:
    with confirming(request, _("Hand on their work?"), button=_("Hand it on")):
        moved, staying = relieve_judge(access, round_id=round_id, judge_id=judge_id)
    if moved:
        messages.success(request, _("Reviews handed to other judges: %d.") % moved)
    elif staying:
        message = _(
            "No other judge can take these reviews. Add one to the track, or raise a capacity."
        )
        messages.warning(request, message)
    else:
        messages.info(request, _("They have no open review to hand on."))
    return redirect("admin:round", access.event.slug, round_id)


@event_button
def give_back(request: HttpRequest, access: Access, round_id: str, judge_id: str) -> HttpResponse:
    with confirming(request, _("Give back their work?"), button=_("Give it back")):
        returned = give_back_reviews(access, round_id=round_id, judge_id=judge_id)
    messages.success(request, _("Reviews given back: %d.") % returned)
    return redirect("admin:round", access.event.slug, round_id)
