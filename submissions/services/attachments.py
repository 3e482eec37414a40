"""Uploading and removing the files that answer questions."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid, NotFound
from evenhand.core.times import override_request_time
from events.access import Access, Permission
from events.selectors import by_id
from submissions.content import form_fields
from submissions.fields import AttachmentField
from submissions.models import Attachment, Draft, Project, ProjectVersion, Team
from submissions.models.questions import ANSWER_PREFIX
from submissions.selectors.attachments import hashes_in
from submissions.selectors.teams import draft_of, require_team
from submissions.services.corrections import store_correction
from submissions.services.drafts import store_changes
from submissions.services.window import changing_project, require_open

MAX_TEAM_MEGABYTES = 500  # Earlier versions keep their files, so the disk needs a bound too.


def attach_file(access: Access, *, question_id: str, upload: File[Any]) -> Draft:
    """Make a file the draft's answer to a question, in place of any other."""
    at, key = require_open(access), ANSWER_PREFIX + question_id
    with (
        _storing(access, require_team(access), key, upload) as new,
        override_request_time(at),
        changing_project(access) as (log, team),
    ):
        _keep(access, team, key, new)
        store_changes(log, draft := draft_of(team), {key: new.sha256})
        _discard_unused(draft)
    return draft


def correct_file(
    access: Access, *, project_id: str, question_id: str, upload: File[Any], reason: str
) -> Project:
    """Make a file an entry's answer, as an organizer's correction."""
    access.require_writable(Permission.MANAGE)
    team, key = by_id(access.event.projects.all(), project_id).team, ANSWER_PREFIX + question_id
    with _storing(access, team, key, upload) as new, access.writing(Permission.MANAGE) as log:
        project = by_id(access.event.projects.all(), project_id)
        _keep(access, project.team, key, new)
        store_correction(log, project, question_id, new.sha256, reason)
    return project


def detach_file(access: Access, *, question_id: str, sha256: str = "") -> None:
    """Take a question's file out of the draft or, given a hash, only if it is still that file."""
    key = ANSWER_PREFIX + question_id
    with changing_project(access) as (log, team):
        _file_field(access, key)
        draft = draft_of(team)
        if sha256 in ("", draft.content.get(key)):
            store_changes(log, draft, {key: None})
            _discard_unused(draft)


def delete_attachments(attachments: QuerySet[Attachment]) -> None:
    names = [attachment.stored_as() for attachment in attachments.select_related("event")]
    attachments.delete()

    def delete_files() -> None:
        for name in names:
            default_storage.delete(name)

    # The change is made by then, so a store that is away must not make it look refused.
    transaction.on_commit(delete_files, robust=True)


@contextmanager
def _storing(access: Access, team: Team, key: str, upload: File[Any]) -> Iterator[Attachment]:
    """Check and store a file, and delete it again unless the block has called `_keep` on it.

    This slow part comes before the event's lock, and no row is there before its file is.
    """
    try:
        _file_field(access, key).check_upload(upload)
    except ValidationError as error:
        raise Invalid({key: [f"{upload.name}: {text}" for text in error.messages]}) from None
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    new = Attachment(
        event=access.event, sha256=digest.hexdigest(), name=str(upload.name), size=upload.size
    )
    _require_room(team, new, key)
    stored_as, is_kept = default_storage.save(new.stored_as(), upload), False
    try:
        yield new
        is_kept = new.pk is not None
    finally:
        if not is_kept:  # It was refused, or the team had it already.
            default_storage.delete(stored_as)


def _keep(access: Access, team: Team, key: str, new: Attachment) -> None:
    """Give the team a stored file, under the event's lock."""
    _file_field(access, key)  # The question may have gone meanwhile.
    _require_room(team, new, key)
    same = team.attachments.filter(sha256=new.sha256)
    if not same.exists():
        new.team = team
        new.save()
    elif new.sha256 not in _submitted_hashes(team):
        same.update(name=new.name)


def _file_field(access: Access, key: str) -> AttachmentField:
    if isinstance(field := form_fields(access.event).get(key), AttachmentField):
        return field
    raise NotFound(_("No question with this id asks for a file."))


def _require_room(team: Team, new: Attachment, key: str) -> None:
    sizes = dict(team.attachments.values_list("sha256", "size")) | {new.sha256: new.size}
    if sum(sizes.values()) > MAX_TEAM_MEGABYTES * 2**20:
        message = _("The files of your draft and versions can take up to %d MB together.")
        raise Invalid({key: [message % MAX_TEAM_MEGABYTES]})


def _submitted_hashes(team: Team) -> set[str]:
    versions = ProjectVersion.objects.filter(project__team=team)
    return hashes_in(*versions.values_list("details", flat=True))


def _discard_unused(draft: Draft) -> None:
    used = hashes_in(draft.content) | _submitted_hashes(draft.team)
    delete_attachments(draft.team.attachments.exclude(sha256__in=used))
