"""An event's tabs in the admin, in the order in which its organizers need them."""

import re
from typing import NamedTuple

from django import template
from django.urls import ResolverMatch, reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from events.models import Event
from judging.models.rounds import FIRST_ROUND

register = template.Library()


class Tab(NamedTuple):
    label: StrOrPromise
    url: str
    is_current: bool


@register.simple_tag
def event_tabs(event: Event, here: ResolverMatch) -> list[Tab]:
    # Every page of a round belongs with the round's dashboard.
    route = "round" if "round_id" in here.kwargs else here.url_name or ""

    def tab(label: StrOrPromise, url: str, routes: str) -> Tab:
        """Return a tab, which is current if `routes` matches the start of the route's name."""
        return Tab(label, url, bool(re.match(routes, route)))

    def page(name: str, *args: str) -> str:
        return reverse(f"admin:{name}", args=[event.slug, *args])

    def rows(model: str) -> str:
        return reverse(f"admin:{model}_changelist", query={"event": event.slug})

    return [
        tab(_("Overview"), page("overview"), "overview|import|export|clone|webhook"),
        tab(_("Details"), reverse("admin:events_event_change", args=[event.pk]), "events_event"),
        tab(_("Tracks"), rows("events_track"), "events_track"),
        tab(_("Prizes"), rows("events_prize"), "events_prize|levels|add_budget"),
        tab(_("Questions"), rows("submissions_question"), "submissions_question"),
        tab(_("People"), rows("events_person"), "events_person|invite"),
        tab(_("Teams"), rows("submissions_team"), "submissions_team"),
        tab(_("Projects"), rows("submissions_project"), "submissions_project|project|eligibility"),
        tab(
            _("Judging"),
            page("round", FIRST_ROUND),
            "round|judging_(?!review)|conflicts|table|badges",
        ),
        tab(_("Reviews"), rows("judging_review"), "judging_review"),
        tab(_("Community"), page("vote"), "vote"),
        tab(_("Announce"), page("announcements"), "announcements"),
        tab(_("Awards"), page("awards"), "awards|sponsor|funding|budget"),
        tab(_("Share"), rows("certificates_certificate"), "certificate|signed_results|widget"),
        tab(_("Audit log"), rows("audit_entry"), "audit_entry"),
    ]
