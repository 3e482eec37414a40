import hashlib
from datetime import datetime
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.images import read_picture
from events.access import Access
from submissions.models import Draft, Image, ProjectVersion
from submissions.models.drafts import image_ids
from submissions.selectors.teams import draft_of
from submissions.services.drafts import store_changes
from submissions.services.window import changing_entry, require_open

SIZES = {"large": 1600, "small": 560}
MAX_IMAGES = 8
MAX_KEPT = 100  # Earlier versions keep their images, so the disk needs a bound too.


def add_image(
    access: Access, *, upload: File[Any], as_thumbnail: bool = False, at: datetime | None = None
) -> Draft:
    """Sending the same file again changes nothing."""
    at, field = require_open(access, at), "thumbnail" if as_thumbnail else "images"
    # The slow part comes before the event's lock.
    picture = read_picture(upload, field=field, within=SIZES["large"])
    files = {size: picture.encoded(within=pixels) for size, pixels in SIZES.items()}
    source_hash = hashlib.sha256(b"".join(upload.chunks())).hexdigest()
    with changing_entry(access, at) as (log, team):
        draft = draft_of(team)
        shape = {"width": picture.image.width, "height": picture.image.height}
        image, is_new = access.event.images.get_or_create(
            team=team, source_hash=source_hash, defaults=shape
        )
        images = list(dict.fromkeys([*draft.content.get("images", []), image.external_id]))
        if not as_thumbnail and len(images) > MAX_IMAGES:
            raise Invalid({field: [_("An entry has at most %d images.") % MAX_IMAGES]})
        if team.images.count() > MAX_KEPT:
            raise Invalid({field: [_("Your versions already hold %d images.") % MAX_KEPT]})
        for size, file in files.items() if is_new else ():
            default_storage.save(image.stored_as(size), file)
        store_changes(log, draft, {field: image.external_id if as_thumbnail else images})
        _discard_unused(draft)
    return draft


def remove_image(access: Access, *, image_id: str, at: datetime | None = None) -> Draft:
    with changing_entry(access, require_open(access, at)) as (log, team):
        draft = draft_of(team)
        changes: dict[str, Any] = {
            "images": [image for image in draft.content.get("images", []) if image != image_id]
        }
        if draft.content.get("thumbnail") == image_id:
            changes["thumbnail"] = None
        store_changes(log, draft, changes)
        _discard_unused(draft)
    return draft


def _discard_unused(draft: Draft) -> None:
    versions = ProjectVersion.objects.filter(project__team=draft.team)
    used = [i for c in [draft.content, *(v.content for v in versions)] for i in image_ids(c)]
    for image in Image.objects.filter(team=draft.team).exclude(external_id__in=used):
        image.delete()
        for size in SIZES:
            transaction.on_commit(partial(default_storage.delete, image.stored_as(size)))
