from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from evenhand.core.models import max_length
from evenhand.core.times import request_time
from events.access import Access, Permission, require_account
from events.forms import ConsentForm
from events.selectors import open_consent_boxes
from events.views import consents_first
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page, refusal_of
from submissions.models import Ruling, Team
from submissions.selectors import projects, teams
from submissions.services import teams as services
from submissions.services.projects import retract_project
from submissions.services.window import require_in_time

ACTIONS: dict[str, Callable[[Access, dict[str, Any]], object]] = {
    "create": lambda access, data: services.create_team(access, name=data["name"]),
    "rename": lambda access, data: services.rename_team(access, name=data["name"]),
    "new_link": lambda access, data: services.replace_invite_link(access),
    "hand_over": lambda access, data: services.transfer_captaincy(access, person_id=data["person"]),
    "remove": lambda access, data: services.remove_member(access, person_id=data["person"]),
    "leave": lambda access, data: services.remove_member(
        access, person_id=access.member(Permission.ENTER).external_id
    ),
    "retract": lambda access, data: retract_project(access),
}
QUESTIONS = {
    "new_link": (_("Replace the invite link?"), _("Replace the link")),
    "hand_over": (_("Change the captain?"), _("Make them captain")),
    "remove": (_("Remove this member?"), _("Remove")),
    "leave": (_("Leave the team?"), _("Leave the team")),
    "retract": (_("Take back the entry?"), _("Take back the entry")),
}


class TeamForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ACTIONS])
    name = forms.CharField(
        label=_("Team name"), max_length=max_length(Team, "name"), required=False
    )
    person = forms.CharField(required=False)


def team_context(access: Access, team: Team | None) -> dict[str, Any]:
    """Return a participant's team, deadline, draft and project, for the pages that show them."""
    deadline = team.deadline if team else access.event.submissions_close
    locked_at = min(deadline, access.event.archived_at or deadline)
    seconds_left = (locked_at - timezone.now()).total_seconds()
    context: dict[str, Any] = {
        "team": team,
        "deadline": deadline,
        "locked_at": locked_at,
        "seconds_left": int(seconds_left),
        "in_time": seconds_left > 0 and not access.event.archived_at,
    }
    if team:
        project, rulings = teams.project_of(team), projects.rulings_for(access, team)
        context |= {
            "draft": teams.draft_of(team),
            "project": project,
            "rulings": rulings,
            "corrections": projects.corrections(project) if project else [],
            "ruled_on": project
            and any(r.project_id == project.pk and r.kind != Ruling.Kind.KEEP for r in rulings),
        }
    return context


@event_page(Permission.ENTER, post=True)
@consents_first
def team(request: HttpRequest, access: Access) -> HttpResponse:
    own = teams.own_team(access)
    has_teammates = own and not access.event.has_teams and own.memberships.count() > 1
    if request.method != "POST" and not (access.event.has_teams or has_teammates):
        return redirect("entry", access.event.slug)
    # Only one of the page's forms sends the name, and a refusal of another must not blank it.
    shown = {"name": own.name if own else ""}
    form = TeamForm(
        shown | request.POST.dict() if request.method == "POST" else None, initial=shown
    )
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            require_in_time(access.event, own, request_time())
            values = attempt.values()
            question, button = QUESTIONS.get(values["action"], ("", ""))
            with confirming(request, question, button=button):
                ACTIONS[values["action"]](access, values)
            return redirect(request.path)
    context = {"form": form, **team_context(access, own)}
    if own:
        members = teams.memberships(own)
        context |= {
            "members": members,
            "acts_as_captain": teams.acts_as_captain(access, members),
            "invite_url": teams.invite_url(own),
        }
    else:
        context["left_teams"] = access.member(Permission.ENTER).left_teams.all()
    return render(request, "submissions/team.html", context, status=attempt.status)


@require_http_methods(["GET", "HEAD", "POST"])
def team_invitation(request: HttpRequest, token: str) -> HttpResponse:
    viewer = require_account(request.user) if request.method == "POST" else request.user
    team = teams.team_by_invitation(token)
    attempt = Attempt(request, ConsentForm(posted(request), open_consent_boxes(team.event, viewer)))
    if request.method == "POST":
        with attempt:
            services.join_team(viewer, token=token, **attempt.values())
            messages.success(request, _("You are in the team %s.") % team)
            return redirect("team", team.event.slug)
    elif viewer.is_authenticated and team.members.filter(user=viewer).exists():
        return redirect("team", team.event.slug)
    obstacle = refusal_of(lambda: services.require_joinable(team))
    return attempt.render("submissions/join.html", team=team, obstacle=obstacle)
