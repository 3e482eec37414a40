"""Saving a draft that several teammates may have open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Invalid
from evenhand.core.hashing import canonical_json, sha256
from events.access import Access
from events.selectors import by_id
from submissions import actions
from submissions.content import NOT_ASKED, clean_content, form_fields
from submissions.fields import AttachmentField
from submissions.history import display_value
from submissions.models import Content, Draft
from submissions.selectors.teams import draft_of, earlier_texts, project_of
from submissions.services.window import changing_project

HISTORY_LENGTH, HISTORY_STEP = 20, timedelta(minutes=5)  # For each field.


@dataclass(frozen=True)
class SeenState:
    """The draft as its writer last saw it: a revision, or each field's fingerprint."""

    revision: int | None = None
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    editor: str = ""  # Names one open page.


class EditConflict(Invalid):
    status = 409
    code = "edit_conflict"

    def __init__(self, theirs: Content) -> None:
        self.theirs = theirs
        super().__init__({name: [_("A teammate has changed this meanwhile.")] for name in theirs})


def fingerprint(value: Any) -> str:
    return sha256(canonical_json(value))[:16] if value else ""


def save_draft(access: Access, *, values: Mapping[str, Any], seen: SeenState) -> Draft:
    """Store the values, unless that would overwrite something that the writer has not seen."""
    with changing_project(access) as (log, team):
        draft = draft_of(team)
        changes, theirs, fields = {}, {}, form_fields(access.event)
        for name, value in clean_content(fields, values, complete=False).items():
            mine, stored = fingerprint(value), fingerprint(draft.content.get(name))
            wrote_last = bool(seen.editor) and draft.editors.get(name) == seen.editor
            up_to_date = wrote_last or seen.revision == draft.revision
            known = stored if up_to_date else seen.fingerprints.get(name)
            if mine in (stored, known):
                continue
            if isinstance(fields[name], AttachmentField):
                raise Invalid({name: [_("This is set by uploading a file, or by removing it.")]})
            if value and fields[name].disabled:
                raise Invalid({name: [NOT_ASKED]})
            if stored == (known or ""):
                changes[name] = value
            else:
                theirs[name] = draft.content.get(name)
        if theirs:
            raise EditConflict(theirs)
        for name, value in changes.items():
            if isinstance(fields[name], forms.CharField):
                old, new = (
                    display_value(fields, name, v) for v in (draft.content.get(name), value)
                )
                _keep_earlier_text(draft, name, old, new, editor=seen.editor)
        store_changes(log, draft, changes, editor=seen.editor)
    return draft


def restore_text(access: Access, *, text_id: str) -> Draft:
    """Put an earlier text back into the draft. What it replaces joins the history in turn."""
    with changing_project(access) as (_log, team):
        earlier = by_id(earlier_texts(access), text_id)
        seen = SeenState(revision=draft_of(team).revision)
        return save_draft(access, values={earlier.field: earlier.text}, seen=seen)


def _keep_earlier_text(draft: Draft, name: str, old: str, new: str, *, editor: str) -> None:
    """Keep the old text, unless this is only the next few words from the same open page."""
    if not old:
        return
    history = draft.team.earlier_texts.filter(field=name)
    goes_on = editor and draft.editors.get(name) == editor and 2 * len(new) > len(old)
    if goes_on and (
        new.startswith(old)
        or history.filter(replaced_at__gt=timezone.now() - HISTORY_STEP).exists()
    ):
        return
    history.create(event=draft.team.event, team=draft.team, field=name, text=old)
    history.filter(pk__in=list(history.values_list("pk", flat=True)[HISTORY_LENGTH:])).delete()


def store_changes(log: Log, draft: Draft, changes: Content, *, editor: str = "") -> None:
    content = {name: value for name, value in (draft.content | changes).items() if value}
    if content == draft.content:
        return
    project = project_of(draft.team)
    draft.content = content
    draft.editors |= dict.fromkeys(changes, editor)
    draft.revision += 1
    draft.saved_at = timezone.now()
    draft.is_submitted = bool(project and project.is_submitted_as(content))
    draft.save()
    fields = sorted({name.partition(".")[0] for name in changes})
    log.record(actions.DRAFT_SAVED, team=draft.team.external_id, fields=fields)
