import hashlib
from itertools import product
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.images import read_picture
from evenhand.core.times import override_request_time
from events.access import Access
from submissions.models import Content, Draft, Image, ProjectVersion
from submissions.models.drafts import image_ids
from submissions.selectors.teams import draft_of
from submissions.services.drafts import store_changes
from submissions.services.window import changing_project, require_open

SIZES = {"large": 1600, "small": 560}
MAX_IMAGES = 8
MAX_STORED_IMAGES = 100  # Earlier versions keep their images, so the disk needs a bound too.


def add_image(access: Access, *, upload: File[Any], as_thumbnail: bool = False) -> Draft:
    """Add a picture to the team's draft. The same file again changes nothing."""
    at, field = require_open(access), "thumbnail" if as_thumbnail else "images"
    source_hash = hashlib.sha256(b"".join(upload.chunks())).hexdigest()
    # The slow parts come before the event's lock, and no row is there before its files are.
    picture = read_picture(upload, field=field, within=SIZES["large"])
    width, height = picture.image.size
    new = Image(event=access.event, source_hash=source_hash, width=width, height=height)
    for size, pixels in SIZES.items():
        default_storage.save(new.stored_as(size), picture.encoded(within=pixels))
    try:
        with override_request_time(at):
            return _attach(access, new, field)
    finally:
        if new.pk is None:  # It was refused, or the team had it already.
            _delete_files(new)


def _attach(access: Access, new: Image, field: str) -> Draft:
    with changing_project(access) as (log, team):
        draft, stored = draft_of(team), {image.source_hash: image for image in team.images.all()}
        image = stored.setdefault(new.source_hash, new)
        images = list(dict.fromkeys([*draft.content.get("images", []), image.external_id]))
        if field == "images" and len(images) > MAX_IMAGES:
            raise Invalid({field: [_("An entry has at most %d images.") % MAX_IMAGES]})
        if len(stored) > MAX_STORED_IMAGES:
            raise Invalid({field: [_("Your versions already hold %d images.") % MAX_STORED_IMAGES]})
        if image is new:
            new.team = team
            new.save()
        store_changes(log, draft, {field: images if field == "images" else image.external_id})
        if len(stored) > 1:
            _discard_unused(draft)
    return draft


def remove_image(access: Access, *, image_id: str) -> Draft:
    require_open(access)
    with changing_project(access) as (log, team):
        draft = draft_of(team)
        changes: Content = {"images": [i for i in draft.content.get("images", []) if i != image_id]}
        if draft.content.get("thumbnail") == image_id:
            changes["thumbnail"] = None
        store_changes(log, draft, changes)
        _discard_unused(draft)
    return draft


def _discard_unused(draft: Draft) -> None:
    versions = ProjectVersion.objects.filter(project__team=draft.team)
    used = [i for c in [draft.content, *(v.content for v in versions)] for i in image_ids(c)]
    unused = list(Image.objects.filter(team=draft.team).exclude(external_id__in=used))
    for image in unused:
        image.delete()
    # The change is made by then, so a store that is away must not make it look refused.
    transaction.on_commit(lambda: _delete_files(*unused), robust=True)


def _delete_files(*images: Image) -> None:
    for image, size in product(images, SIZES):
        default_storage.delete(image.stored_as(size))
