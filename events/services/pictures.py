"""Sets or removes an event's own pictures. An old file stays, because a clone may show it."""

from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from evenhand.core.images import uploaded_picture
from events.access import Access, Permission
from events.models import Event, Sponsor, new_external_id
from events.selectors import by_id
from events.services.catalogue import SPONSORS
from events.services.events import update_event

LOGO_SIZE, COVER_SIZE = 400, 1600

Upload = File[Any] | None


def set_logo(access: Access, *, upload: Upload) -> Event:
    return update_event(access, changes={"logo": _store(access, upload, "logo_file", LOGO_SIZE)})


def set_cover(access: Access, *, upload: Upload) -> Event:
    return update_event(access, changes={"cover": _store(access, upload, "cover_file", COVER_SIZE)})


def set_sponsor_logo(access: Access, *, row_id: str, upload: Upload) -> Sponsor:
    access.require_writable(Permission.MANAGE)
    by_id(SPONSORS.rows(access), row_id)
    logo = _store(access, upload, "logo_file", LOGO_SIZE)
    return SPONSORS.change(access, row_id=row_id, changes={"logo": logo})


def _store(access: Access, upload: Upload, field: str, side: int) -> str:
    """Return its name in storage, which is empty for no picture."""
    access.require_writable(Permission.MANAGE)
    if not upload:
        return ""
    with uploaded_picture(upload, field=field) as picture:
        file = ContentFile(picture.encode({field: side})[field])
    return default_storage.save(f"logos/{new_external_id()}.webp", file)
