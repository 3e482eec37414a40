from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from events.admin.scoping import ScopedAdmin, access_of
from events.models import Track
from events.services.events import add_track, remove_track, rename_track


@admin.register(Track)
class TrackAdmin(ScopedAdmin[Track]):
    abilities = ("add", "change", "delete")
    fields = ["name"]
    list_display = ["name", "external_id"]

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Track:
        return add_track(access_of(request), **values)

    def update(self, request: HttpRequest, row: Track, changes: dict[str, Any]) -> None:
        if changes:
            rename_track(access_of(request), track_id=row.external_id, **changes)

    def delete_model(self, request: HttpRequest, obj: Track) -> None:
        remove_track(access_of(request), track_id=obj.external_id)
