"""Keeps each admin view inside one event that the viewer organizes."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from evenhand.core.errors import Forbidden
from events.access import Access, Permission
from events.models import Event
from events.selectors import managed_events
from events.web.admin.base import Row, ServiceAdmin, run_action
from events.web.confirmation import confirming
from events.web.pages import EventView, View, authorize_request


class ScopedAdmin(ServiceAdmin[Row]):
    """An admin confined to one of the viewer's events: the row's own, or `?event=SLUG`."""

    path_to_event = "event"

    def rows_of(self, events: models.QuerySet[Event]) -> models.QuerySet[Row]:
        return self.model._default_manager.filter(**{f"{self.path_to_event}__in": events})

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Row]:
        access = getattr(request, "access", None)
        return self.rows_of(
            Event.objects.filter(pk=access.event.pk) if access else managed_events(request.user)
        )

    def get_object(
        self, request: HttpRequest, object_id: str, from_field: str | None = None
    ) -> Row:
        row = super().get_object(request, object_id)
        authorize_organizer(request, self.slug_of(row))
        return row

    def save_model(self, request: HttpRequest, obj: Row, *args: Any, **kwargs: Any) -> None:
        with confirming(request, _("Save this %s?") % self.opts.verbose_name, button=_("Save")):
            super().save_model(request, obj, *args, **kwargs)

    def slug_of(self, row: Row) -> str:
        slugs = self.model._default_manager.values_list(f"{self.path_to_event}__slug", flat=True)
        return str(slugs.get(pk=row.pk))

    def related_choices(self, request: HttpRequest) -> dict[str, models.QuerySet[Any]]:
        """Return the choices for each relation on the form. There is no unscoped default."""
        return {}

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if not db_field.is_relation:
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        choices = self.related_choices(request)[db_field.name]
        widget = forms.CheckboxSelectMultiple if db_field.many_to_many else None
        return db_field.formfield(queryset=choices, widget=widget, show_hidden_initial=True)

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [EventParameter, *self.list_filter]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "event" or super().lookup_allowed(lookup, value, request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "event" not in request.GET:
            return _with_last_event(request, lambda slug: {"event": slug})
        authorize_organizer(request, request.GET["event"])
        return super().changelist_view(request, extra_context)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise Forbidden
        # Django carries the list's filters through its forms, so each tab keeps its own event.
        slug = QueryDict(request.GET.get("_changelist_filters")).get("event")
        if not slug:
            return _with_last_event(request, lambda slug: {"_changelist_filters": f"event={slug}"})
        authorize_organizer(request, slug)
        return super().add_view(request, *args, **kwargs)


class EventParameter(admin.SimpleListFilter):
    """A filter with no choices that lets a list's URL carry `event` for `get_queryset`."""

    title = parameter_name = "event"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return []


class TrackFilter(admin.SimpleListFilter):
    title = _("track")
    parameter_name = "track"
    path_to_track = "track"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(access_of(request).event.tracks.values_list("external_id", "name"))

    def queryset(self, request: HttpRequest, queryset: models.QuerySet[Any]) -> Any:
        chosen = {f"{self.path_to_track}__external_id": self.value()} if self.value() else {}
        return queryset.filter(**chosen)


def authorize_organizer(request: HttpRequest, slug: str) -> Access:
    access = authorize_request(request, slug, Permission.MANAGE)
    remember_event(request, slug)
    return access


def remember_event(request: HttpRequest, slug: str) -> None:
    """Store the event in the session, for Django's own links, which name no event."""
    if request.session.get("admin_event") != slug:
        request.session["admin_event"] = slug


def event_button(action: EventView) -> View:
    """Decorate an organizer's POST. A refusal leads back to the round or the overview."""

    @wraps(action)
    @require_POST
    def view(request: HttpRequest, slug: str, **arguments: str | int) -> HttpResponseBase:
        access = authorize_organizer(request, slug)
        within = [slug, arguments["round_id"]] if "round_id" in arguments else [slug]
        back = reverse("admin:round" if len(within) > 1 else "admin:overview", args=within)
        return run_action(request, lambda: action(request, access, **arguments), back=back)

    return view


def access_of(request: HttpRequest) -> Access:
    access: Access = vars(request)["access"]
    return access


def _with_last_event(request: HttpRequest, query: Callable[[str], dict[str, str]]) -> HttpResponse:
    events = managed_events(request.user)
    event = events.filter(slug=request.session.get("admin_event")).first() or events.first()
    if event is None:
        return redirect("admin:index")
    return redirect(f"{request.path}?{urlencode(request.GET.dict() | query(event.slug))}")
