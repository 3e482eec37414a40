from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from evenhand.core.forms import LocalDateTimeInput
from evenhand.lifecycle.services import create_event
from evenhand.lifecycle.starting_points import Start
from events.access import Access, Permission, authorize
from events.admin.catalogue import LogoForm
from events.models import Event
from events.models.events import ASK_FIELDS, time_zones
from events.selectors import managed_events
from events.services.events import update_event
from events.services.pictures import set_cover, set_logo
from events.templatetags.formatting import when
from events.web.admin.base import ServiceAdmin
from events.web.admin.scoping import access_of, authorize_organizer
from events.web.confirmation import confirming

DATES = ["submissions_open", "submissions_close"]
PAGE = ["tagline", "place", "description", "schedule", "rules"]
GALLERY = ["early_gallery", "allow_comments"]


class EventForm(LogoForm):
    cover_file = forms.FileField(
        label=_("Cover picture"),
        required=False,
        help_text=_("Twice as wide as it is high works best. Without one, a pattern is drawn."),
    )
    remove_cover = forms.BooleanField(label=_("Remove the cover picture"), required=False)

    class Meta:
        # The zone is a field of this form, so the times do not name one.
        widgets = {"accent": forms.ColorInput, **dict.fromkeys(DATES, LocalDateTimeInput)}


class NewEventForm(EventForm):
    starting_point = forms.ChoiceField(
        label=_("Start from"),
        choices=Start.choices,
        initial=Start.PLAIN,
        required=False,
        widget=forms.RadioSelect,
        help_text=_(
            "It sets questions, a rubric, prizes and what is public, all of which you can change. "
            "Panels and fairs keep their entries private, and show only the winners."
        ),
    )


@admin.register(Event)
class EventAdmin(ServiceAdmin[Event]):
    allowed_writes = ("add", "change")
    form = EventForm

    def get_fieldsets(self, request: HttpRequest, obj: Event | None = None) -> Any:
        logo = ["logo_file", "remove_logo"] if obj and obj.logo else ["logo_file"]
        cover = ["cover_file", "remove_cover"] if obj and obj.cover else ["cover_file"]
        page = (_("The event's page"), {"fields": [*PAGE, *cover, *logo, "accent"]})
        if obj is None:  # The starting point sets the rest.
            first = ["name", "slug", "starting_point", "visibility", "time_zone", *DATES]
            return [(None, {"fields": first}), page]
        return [
            (None, {"fields": ["name", "slug", "visibility", "language"]}),
            (_("Entries"), {"fields": ["time_zone", *DATES, "max_team_size", *GALLERY]}),
            (
                _("Consent at registration"),
                {"fields": ["required_consents", "optional_consents"]},
            ),
            (_("The entry form"), {"fields": ASK_FIELDS}),
            (_("Judging"), {"fields": ["blind_judging", "max_prizes_per_team"]}),
            (
                _("What is public"),
                {"fields": ["entries_visibility", "results_detail", "teams_see_rank"]},
            ),
            page,
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(request.user.is_superuser)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return managed_events(request.user)

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Event:
        event = super().get_object(request, *args, **kwargs)
        authorize_organizer(request, event.slug)
        return event

    def get_readonly_fields(self, request: HttpRequest, obj: Event | None = None) -> list[str]:
        return ["slug"] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Event | None = None) -> Any:
        return {} if obj else {"slug": ["name"]}

    def get_form(
        self, request: HttpRequest, obj: Event | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        # The times on the form are in the zone on the form.
        if (zone := request.POST.get("time_zone", "")) in dict(time_zones()):
            timezone.activate(zone)
        return super().get_form(
            request, obj, change, form=self.form if obj else NewEventForm, **kwargs
        )

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Event:
        set_pictures = _take_pictures(values)
        event = create_event(request.user, values=values)
        set_pictures(authorize(request.user, event.slug, Permission.MANAGE))
        return event

    def update(self, request: HttpRequest, row: Event, changes: dict[str, Any]) -> None:
        set_pictures = _take_pictures(changes)
        with confirming(request, _("Save these changes?"), button=_("Save")):
            event = update_event(access_of(request), changes=changes)
        if "time_zone" in changes:
            message = _(
                "Times that you did not edit are the same moments as before. The deadline is {}."
            )
            messages.warning(
                request, format_html(str(message), when(event.submissions_close, event))
            )
        set_pictures(access_of(request))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:index")

    def response_post_save_change(self, request: HttpRequest, obj: Event) -> HttpResponseRedirect:
        return redirect("admin:overview", obj.slug)

    response_post_save_add = response_post_save_change


def _take_pictures(values: dict[str, Any]) -> Callable[[Access], None]:
    """Take the pictures out of the form's values, and return what saves them."""
    logo, no_logo = values.pop("logo_file", None), values.pop("remove_logo", False)
    cover, no_cover = values.pop("cover_file", None), values.pop("remove_cover", False)

    def save(access: Access) -> None:
        if logo or no_logo:
            set_logo(access, upload=logo)
        if cover or no_cover:
            set_cover(access, upload=cover)

    return save
