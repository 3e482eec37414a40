"""Walk-in judges: the organizer's screen with the code, and the page that it leads to."""

from secrets import token_urlsafe

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from evenhand.core.errors import Refusal
from evenhand.core.forms import form_field
from evenhand.core.qr import qr_svg
from events.access import Access, Permission
from events.models import Person
from events.web.admin.base import admin_page
from events.web.admin.scoping import event_button
from events.web.forms import Attempt, posted
from events.web.pages import event_page, form_page
from judging.floor.badges import badge_path
from judging.floor.selectors import guests
from judging.floor.services import walk_ins
from judging.floor.walk_in_codes import invited_round, walk_in_code
from judging.modes import mode_of
from judging.selectors import rounds
from judging.selectors.conflicts import detected_conflicts


class WalkInForm(forms.Form):
    name = form_field(
        Person,
        "name",
        required=True,
        label=_("Your full name"),
        widget=forms.TextInput({"autocomplete": "name", "autofocus": True}),
    )
    key = forms.CharField(widget=forms.HiddenInput, initial=token_urlsafe, max_length=64)


@form_page
@never_cache
def walk_in(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    round, attempt = (
        invited_round(slug, token),
        Attempt(request, WalkInForm(posted(request))),
    )
    if attempt.form.is_bound:
        with attempt:
            return redirect(badge_path(walk_ins.walk_in(slug, token=token, **attempt.values())))
    return attempt.render("floor/walk_in.html", round=round)


@event_page(Permission.MANAGE)
def screen(request: HttpRequest, access: Access, round_id: str) -> HttpResponse:
    round = rounds.round(access, round_id)
    try:
        code, closed = walk_in_code(access, round_id=round_id), None
    except Refusal as refusal:
        code, closed = None, refusal
    judged = Count("reviews", filter=Q(reviews__round=round, reviews__state="submitted"))
    return admin_page(
        request,
        "floor/walk_in_screen.html",
        title=_("Walk-in judges"),
        round=round,
        code=code,
        qr=code and qr_svg(code.url),
        closed=closed,
        has_work=mode_of(round).is_pulled(at_tables=hasattr(round, "floor")),
        guests=guests(round).annotate(judged=judged),
        suspected={found["judge"].pk for found in detected_conflicts(access)},
    )


@event_button
def remove(request: HttpRequest, access: Access, round_id: str, judge_id: str) -> HttpResponse:
    walk_ins.remove_guest(access, round_id=round_id, judge_id=judge_id)
    messages.success(
        request, _("Removed. Their marks are kept under Exclusions, and do not count.")
    )
    return redirect("admin:walk_ins", access.event.slug, round_id)
