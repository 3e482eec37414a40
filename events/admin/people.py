from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from events.invitations import invitation_url
from events.mail.messages import can_mail
from events.models import Person, Role
from events.services import people
from events.web.admin.scoping import ScopedAdmin, TrackFilter, access_of
from events.web.confirmation import confirming


class CoveredTrackFilter(TrackFilter):
    path_to_track = "tracks"


@admin.register(Person)
class PersonAdmin(ScopedAdmin[Person]):
    allowed_writes = ("add", "change", "delete")
    actions = ["mail_invitations", "reset_places"]
    csv_route = "api:registrations_csv"
    list_display = ["label", "email", "role", "track_names", "has_joined"]
    list_filter = ["role", CoveredTrackFilter]
    ordering = ["pk"]
    related_pages = [
        (_("Judges from a file"), "admin:invite"),
        (_("Consents as CSV"), "api:consents_csv"),
    ]
    search_fields = ["name", "email", "external_id"]
    empty_message = _("Nobody is here yet. Add a person, then send them their invitation link.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Person]:
        return super().get_queryset(request).prefetch_related("tracks")

    def has_mail_permission(self, request: HttpRequest) -> bool:
        return can_mail(access_of(request).event)

    def get_fields(self, request: HttpRequest, obj: Person | None = None) -> list[Any]:
        tracks = ["tracks", "capacity", "is_guest"] if obj is None or obj.role == Role.JUDGE else []
        return ["role", "name", "email", *tracks, *(["invitation"] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Person | None = None) -> list[str]:
        return ["role", "invitation"] if obj else []

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        role = request.GET.get("role", Role.JUDGE)
        every_track = list(access_of(request).event.tracks.all())
        return {"role": role, "tracks": every_track if role == Role.JUDGE else []}

    def related_choices(self, request: HttpRequest) -> dict[str, QuerySet[Any]]:
        return {"tracks": access_of(request).event.tracks.all()}

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Person:
        if values["role"] != Role.JUDGE:
            del values["tracks"], values["capacity"], values["is_guest"]
        return people.add_person(access_of(request), **values)

    def update(self, request: HttpRequest, row: Person, changes: dict[str, Any]) -> None:
        people.update_person(access_of(request), person_id=row.external_id, changes=changes)

    def delete_model(self, request: HttpRequest, obj: Person) -> None:
        people.remove_person(access_of(request), person_id=obj.external_id)

    def response_add(self, request: HttpRequest, obj: Person, *args: Any) -> HttpResponse:
        if "_save" not in request.POST:
            return super().response_add(request, obj, *args)
        mailed = can_mail(obj.event)
        text = _("%s gets the link below by mail.") if mailed else _("Now send %s the link below.")
        messages.success(request, text % obj)
        return redirect("admin:events_person_change", obj.pk)

    @admin.action(description=_("Mail their invitation links"), permissions=["mail"])
    def mail_invitations(self, request: HttpRequest, chosen: QuerySet[Person]) -> None:
        ids = [person.external_id for person in chosen]
        with confirming(request, _("Mail their invitation links?"), button=_("Send")):
            sent = people.mail_invitations(access_of(request), person_ids=ids)
        messages.success(request, _("Invitations on their way: %d.") % sent)
        if sent < len(ids):
            messages.info(request, _("The others have joined already, or have no address."))

    @admin.action(description=_("Cancel access and make new invitation links"))
    def reset_places(self, request: HttpRequest, chosen: QuerySet[Person]) -> None:
        access, kept = access_of(request), _("Their work stays, and each gets a new link.")
        with confirming(request, _("Cancel their access?"), kept, button=_("Cancel their access")):
            access.warn_of(_("The accounts, links and badges of these stop working here"), chosen)
            for person in chosen:
                people.reset_place(access, person_id=person.external_id)
        messages.success(request, _("Their old links and accounts no longer open this event."))

    @admin.display(description=_("name"), ordering="name")
    def label(self, person: Person) -> str:
        return str(person)

    @admin.display(description=_("tracks"))
    def track_names(self, person: Person) -> str:
        none = _("None, so they can judge nothing") if person.role == Role.JUDGE else ""
        return ", ".join(track.name for track in person.tracks.all()) or str(none)

    @admin.display(description=_("has an account"), ordering="user")
    def has_joined(self, person: Person) -> str:
        return str(_("Yes") if person.user_id else _("Not yet"))

    @admin.display(description=_("invitation"))
    def invitation(self, person: Person) -> str:
        context = {"person": person, "url": invitation_url(person)}
        return render_to_string("admin/events/invitation.html", context)
