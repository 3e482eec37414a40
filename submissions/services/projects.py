from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from evenhand.core.text import fold
from evenhand.core.times import override_request_time, request_time
from events.access import Access, Permission
from events.models.events import Asked
from submissions import actions
from submissions.content import clean_content, form_fields
from submissions.fields import IMAGE_FIELDS
from submissions.models import Content, Draft, Project, ProjectVersion, Ruling, Status
from submissions.models.projects import search_text
from submissions.selectors.teams import draft_of, project_of
from submissions.services.drafts import SeenState, save_draft
from submissions.services.teams import create_team, free_team_name, start_entry
from submissions.services.window import changing_project, require_open


def submit_draft(access: Access) -> Project:
    """Make the team's draft the next immutable version. A repeat changes nothing."""
    with changing_project(access) as (log, team):
        draft, project = draft_of(team), project_of(team)
        _require_no_ruling(project)
        content = _clean_draft(access, draft)
        if not (project and project.is_submitted_as(content)):
            number, at = project.latest.number + 1 if project else 1, request_time()
            version = ProjectVersion.of(content, event=access.event, number=number, at=at)
            project = project or Project(event=access.event, team=team, submitted_at=at)
            _save_version(project, version)
            log.record(
                actions.PROJECT_SUBMITTED,
                project=project.external_id,
                version=number,
                receipt=version.receipt,
            )
        draft.content, draft.is_submitted = content, True
        draft.save()
    return project


def submit_new_project(access: Access, *, values: Mapping[str, Any]) -> Project:
    """Submit a first project in one step, forming a team of one if need be."""
    with override_request_time(require_open(access)), access.writing(Permission.ENTER):
        if start_entry(access) is None:
            if not values.get("title"):
                raise Invalid({"title": [_("This field is required.")]})
            create_team(access, name=free_team_name(access.event, values["title"]))
        save_draft(access, values=values, seen=SeenState())
        return submit_draft(access)


def retract_project(access: Access) -> None:
    """Take the team's project out of the event. Submitting again brings it back."""
    with changing_project(access) as (log, team):
        project = project_of(team)
        _require_no_ruling(project)
        if project and project.status == Status.SUBMITTED:
            if project.copies.exists():
                raise _ruled_on_error()
            project.status = Status.WITHDRAWN
            project.save(update_fields=["status"])
            draft = draft_of(team)
            draft.is_submitted = False
            draft.save()
            log.record(actions.PROJECT_RETRACTED, project=project.external_id)
            access.warn(_("%s leaves the gallery, is not judged and cannot win.") % project)
            access.warn(_("Your draft stays, and you can submit it again until the deadline."))


def _clean_draft(access: Access, draft: Draft) -> Content:
    """Validate the draft against today's form, dropping whatever is no longer asked."""
    fields = {name: f for name, f in form_fields(access.event).items() if not f.disabled}
    values = {name: value for name, value in draft.content.items() if name in fields}
    offered = dict(fields["prizes"].choices)  # type: ignore[attr-defined]
    values["prizes"] = [prize for prize in values.get("prizes", []) if prize in offered]
    if not fields["track"].required:
        values["track"] = access.event.tracks.get().external_id
    pictures, asked = {n: draft.content.get(n) for n in IMAGE_FIELDS}, access.event.ask_pictures
    lacks_picture = asked == Asked.REQUIRED and not any(pictures.values())
    errors = {"images": [_("Add at least one picture.")]} if lacks_picture else {}
    content = clean_content(fields, values, complete=True, other_errors=errors)
    content |= {} if asked == Asked.HIDDEN else pictures
    return {name: value for name, value in content.items() if value}


def _save_version(project: Project, version: ProjectVersion) -> None:
    project.track = project.event.tracks.get(external_id=version.details["track"])
    project.status = Status.SUBMITTED
    project.search_text = search_text(version)
    project.search_team = fold(project.team.name)
    project.save()
    version.project = project
    version.save()
    project.version = version
    project.save(update_fields=["version"])
    prize_ids = version.details.get("prizes", [])
    project.prizes.set(project.event.prizes.filter(external_id__in=prize_ids))


def _require_no_ruling(project: Project | None) -> None:
    if project and project.rulings.exclude(kind=Ruling.Kind.KEEP).exists():
        raise _ruled_on_error()


def _ruled_on_error() -> Conflict:
    return Conflict(_("The organizers have ruled on this entry. Talk to them."), code="ruled_on")
