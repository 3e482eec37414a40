"""Saving a draft that several teammates may have open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Invalid
from evenhand.core.hashing import canonical_json, sha256
from events.access import Access
from submissions import actions
from submissions.content import clean_content, form_fields
from submissions.models import Content, Draft
from submissions.selectors.teams import draft_of, project_of
from submissions.services.window import changing_project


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
        changes, theirs = {}, {}
        for name, value in clean_content(form_fields(access.event), values, complete=False).items():
            mine, stored = fingerprint(value), fingerprint(draft.content.get(name))
            wrote_last = bool(seen.editor) and draft.editors.get(name) == seen.editor
            up_to_date = wrote_last or seen.revision == draft.revision
            known = stored if up_to_date else seen.fingerprints.get(name)
            if mine in (stored, known):
                continue
            if stored == (known or ""):
                changes[name] = value
            else:
                theirs[name] = draft.content.get(name)
        if theirs:
            raise EditConflict(theirs)
        store_changes(log, draft, changes, editor=seen.editor)
    return draft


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
