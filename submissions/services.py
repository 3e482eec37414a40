from collections.abc import Mapping
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed, Conflict, Invalid
from evenhand.core.models import validate
from events.access import Access, May
from events.models import Event, Person, Track
from submissions import actions, selectors
from submissions.models import Membership, Project, ProjectVersion, Status, Team


def require_open(access: Access) -> datetime:
    """Check the role and the window, and return the moment that counts for the deadline."""
    access.require(May.ENTER)
    now = timezone.now()
    if access.event.has_closed(now):
        raise Closed(_("Submissions have closed."), code="submissions_closed")
    if not access.event.has_opened(now):
        raise Closed(_("Submissions have not opened yet."), code="submissions_not_open")
    return now


def submit_project(
    access: Access, *, project_id: str | None, content: Mapping[str, str], track_id: str = ""
) -> Project:
    """Store a new version of the team's project, or its first. A repeat changes nothing."""
    # Timed on arrival, so that waiting for the lock in a rush cannot make an entry late.
    now = require_open(access)
    version = ProjectVersion(created_at=now, **content)
    with access.writing(May.ENTER) as log:
        project = (
            selectors.own_project(access, project_id)
            if project_id
            else selectors.own_projects(access).first()
        )
        track = _chosen_track(access.event, track_id, project)
        if project and project.track == track and _same_content(project.version, version):
            return project
        if project and not project_id:
            raise Conflict(
                _("Your team already has an entry. Edit that one."), code="already_submitted"
            )
        version.number = project.version.number + 1 if project and project.version else 1
        validate(version, constraints=False)
        if project is None:
            team = _team_of(log, access.member(May.ENTER), fallback_name=version.title)
            project = Project.objects.create(event=access.event, team=team, track=track)
        version.project = project
        version.save()
        project.version, project.track, project.status = version, track, Status.SUBMITTED
        project.submitted_at = project.submitted_at or now
        project.save()
        log.record(actions.PROJECT_SUBMITTED, project=project.external_id, version=version.number)
    return project


def _same_content(stored: ProjectVersion | None, sent: ProjectVersion) -> bool:
    return all(getattr(stored, name, None) == getattr(sent, name) for name in sent.CONTENT)


def _chosen_track(event: Event, track_id: str, project: Project | None) -> Track:
    if project and not track_id:
        return project.track
    tracks = list(event.tracks.filter(external_id=track_id) if track_id else event.tracks.all())
    if len(tracks) != 1:
        raise Invalid({"track": [_("Choose one of this event's tracks.")]})
    return tracks[0]


def _team_of(log: Log, person: Person, *, fallback_name: str) -> Team:
    if team := person.teams.order_by("pk").first():
        return team
    team = Team.objects.create(event=person.event, name=fallback_name)
    Membership.objects.create(team=team, person=person)
    log.record(actions.TEAM_FORMED, team=team.external_id)
    return team
