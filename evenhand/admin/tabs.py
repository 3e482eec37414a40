"""An event's tabs in the admin: one for each stage, with that stage's pages beneath it."""

import re
from collections.abc import Sequence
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
    pages: Sequence["Tab"] = ()


@register.simple_tag
def event_tabs(event: Event, here: ResolverMatch) -> list[Tab]:
    # Every page of a round belongs with the round's dashboard.
    route = "round" if "round_id" in here.kwargs else here.url_name or ""

    def tab(label: StrOrPromise, url: str, routes: str) -> Tab:
        """Return a tab, which is current if `routes` matches the start of the route's name."""
        return Tab(label, url, bool(re.match(routes, route)))

    def stage(label: StrOrPromise, *pages: Tab) -> Tab:
        return Tab(label, pages[0].url, any(each.is_current for each in pages), pages)

    def page(name: str, *args: str) -> str:
        return reverse(f"admin:{name}", args=[event.slug, *args])

    def rows(model: str) -> str:
        return reverse(f"admin:{model}_changelist", query={"event": event.slug})

    details = reverse("admin:events_event_change", args=[event.pk])
    first_round = page("round", FIRST_ROUND)
    projects, certificates = rows("submissions_project"), rows("certificates_certificate")
    return [
        stage(
            _("Overview"),
            tab(_("Checklist"), page("overview"), "overview|export|clone|webhook"),
            tab(_("Announce"), page("announcements"), "announcements"),
            tab(_("Audit log"), rows("audit_entry"), "audit_entry"),
        ),
        stage(
            _("Set up"),
            tab(_("Details"), details, "events_event"),
            tab(_("Tracks"), rows("events_track"), "events_track"),
            tab(_("Questions"), rows("submissions_question"), "submissions_question"),
            tab(_("People"), rows("events_person"), "events_person|invite"),
        ),
        stage(
            _("Prizes"),
            tab(_("All prizes"), rows("events_prize"), "events_prize|levels|add_budget"),
            tab(_("Sponsors"), rows("events_sponsor"), "events_sponsor"),
        ),
        stage(
            _("Entries"),
            tab(_("Projects"), projects, "submissions_project|project|eligibility"),
            tab(_("Teams"), rows("submissions_team"), "submissions_team"),
            tab(_("Import"), page("imports"), "import"),
        ),
        stage(
            _("Judging"),
            tab(_("Rounds"), first_round, "round|judging_(?!review)|conflicts|table|badges"),
            tab(_("Reviews"), rows("judging_review"), "judging_review"),
            tab(_("Community"), page("vote"), "vote"),
        ),
        stage(
            _("Awards"),
            tab(_("Winners"), page("awards"), "awards|sponsor|funding|budget"),
            tab(_("Share"), certificates, "certificate|signed_results|widget"),
        ),
    ]
