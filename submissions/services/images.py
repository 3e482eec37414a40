import hashlib
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.images import uploaded_picture
from evenhand.core.times import override_request_time
from events.access import Access
from events.models.events import Asked
from submissions.content import NOT_ASKED
from submissions.models import Content, Draft, Image, ProjectVersion
from submissions.models.drafts import ORIGINAL, SIZES, image_ids
from submissions.pictures import delete_files, resize_image
from submissions.selectors.teams import draft_of, require_team
from submissions.services.drafts import store_changes
from submissions.services.window import changing_project, require_open

MAX_IMAGES = 8
MAX_STORED_IMAGES = 100  # Earlier versions keep their images, so the disk needs a bound too.


def add_image(access: Access, *, upload: File[Any], as_thumbnail: bool = False) -> Draft:
    """Add a picture to the team's draft, for a job to resize. The same file changes nothing."""
    at, field = require_open(access), "thumbnail" if as_thumbnail else "images"
    if access.event.ask_pictures == Asked.HIDDEN:
        raise Invalid({field: [NOT_ASKED]})
    with uploaded_picture(upload, field=field) as picture:
        width, height = picture.size_within(SIZES["large"])
    new = Image(event=access.event, width=width, height=height, is_pending=True)
    new.source_hash = hashlib.sha256(picture.data).hexdigest()
    _place(draft_of(require_team(access)), new, field)  # One too many is not even stored.
    # The slow part comes before the event's lock, and no row is there before its file is.
    original = default_storage.save(new.stored_as(ORIGINAL), ContentFile(picture.data))
    try:
        with override_request_time(at), changing_project(access) as (log, team):
            image, changes = _place(draft := draft_of(team), new, field)
            if image is new:
                new.team = team
                new.save()
                resize_image.enqueue(new.pk, original)
            replaces = field == "thumbnail" and field in draft.content
            store_changes(log, draft, changes)
            if replaces:
                _discard_unused(draft)
    finally:
        if new.pk is None:  # It was refused, or the team had it already.
            default_storage.delete(original)
    return draft


def _place(draft: Draft, new: Image, field: str) -> tuple[Image, Content]:
    """Return the team's row for this file, and the change that adds it. Raise if it is full."""
    stored = {image.source_hash: image for image in draft.team.images.all()}
    image = stored.setdefault(new.source_hash, new)
    images = list(dict.fromkeys([*draft.content.get("images", []), image.external_id]))
    if field == "images" and len(images) > MAX_IMAGES:
        raise Invalid({field: [_("An entry has at most %d images.") % MAX_IMAGES]})
    if len(stored) > MAX_STORED_IMAGES:
        raise Invalid({field: [_("Your versions already hold %d images.") % MAX_STORED_IMAGES]})
    return image, {field: images if field == "images" else image.external_id}


def remove_image(access: Access, *, image_id: str, only: str = "") -> Draft:
    """Take a picture out of the draft, or with `only` out of its "thumbnail" or its "images"."""
    require_open(access)
    with changing_project(access) as (log, team):
        draft = draft_of(team)
        changes: Content = {}
        if only != "thumbnail":
            changes["images"] = [i for i in draft.content.get("images", []) if i != image_id]
        if only != "images" and draft.content.get("thumbnail") == image_id:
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
    transaction.on_commit(lambda: delete_files(*unused), robust=True)
