from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evenhand.portal.services.events import create_event
from events.admin.base import ServiceAdmin
from events.admin.scoping import access_of, enter_event
from events.models import Event
from events.models.events import time_zones
from events.selectors import managed_events
from events.services.events import update_event

DATES = ["submissions_open", "submissions_close"]


@admin.register(Event)
class EventAdmin(ServiceAdmin[Event]):
    abilities = ("add", "change")
    fieldsets = [
        (None, {"fields": ["name", "slug", "description", "visibility"]}),
        (_("Submissions"), {"fields": ["time_zone", *DATES, "early_gallery"]}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(request.user.is_superuser)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return managed_events(request.user)

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Event:
        event = super().get_object(request, *args, **kwargs)
        enter_event(request, event.slug)
        return event

    def get_readonly_fields(self, request: HttpRequest, obj: Event | None = None) -> list[str]:
        return ["slug"] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Event | None = None) -> Any:
        return {} if obj else {"slug": ["name"]}

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # The times on the form are in the zone on the form.
        if (zone := request.POST.get("time_zone", "")) in dict(time_zones()):
            timezone.activate(zone)
        return super().get_form(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Event, form: Any, change: bool) -> None:
        if "time_zone" in form.changed_data:
            form.changed_data.extend(DATES)
        super().save_model(request, obj, form, change)

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Event:
        return create_event(request.user, values=values)

    def update(self, request: HttpRequest, row: Event, changes: dict[str, Any]) -> None:
        update_event(access_of(request), changes=changes)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:index")

    def response_post_save_change(self, request: HttpRequest, obj: Event) -> HttpResponseRedirect:
        return redirect("admin:overview", obj.slug)

    response_post_save_add = response_post_save_change
