from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Hidden
from evenhand.core.prepared import first, prepared
from events.access import Access, Permission
from events.signed_links import link_builder, signed_lookup
from submissions.models import Draft, EarlierText, Membership, Project, Team


def own_team(access: Access) -> Team | None:
    """Return the viewer's team: the first, if an import has put them in several."""
    if team := first(_teams_of(access.member(Permission.ENTER).pk)):
        team.event = access.event
    return team


def require_team(access: Access) -> Team:
    if team := own_team(access):
        return team
    raise Conflict(_("Start or join a team first."), code="no_team")


def project_of(team: Team) -> Project | None:
    """Return the project that the team edits: the first of theirs that is not a copy."""
    projects = _projects_of(team.pk)
    for project in projects:
        project.team = team
    return min(projects, key=lambda project: bool(project.duplicate_of_id), default=None)


def earlier_texts(access: Access) -> QuerySet[EarlierText]:
    """Return the history of the viewer's own draft, the newest first."""
    return require_team(access).earlier_texts.all()


def own_draft(access: Access) -> Draft:
    """Return the viewer's draft. Who enters alone has an empty one before they have a team."""
    team = require_team(access) if access.event.has_teams else own_team(access)
    return draft_of(team) if team else Draft(team=Team(event=access.event))


def draft_of(team: Team) -> Draft:
    """Return the team's draft or, until they first save, one of their imported project."""
    for draft in _draft_of(team.pk):
        draft.team = team
        return draft
    project = project_of(team)
    return Draft(
        team=team, content=project.latest.content if project else {}, is_submitted=bool(project)
    )


def memberships(team: Team) -> list[Membership]:
    return list(team.memberships.select_related("person"))


def acts_as_captain(access: Access, members: list[Membership]) -> bool:
    """Return whether the viewer is the captain, or the team has none who can sign in."""
    captains = [member.person for member in members if member.is_captain]
    return all(captain == access.person or not captain.user_id for captain in captains)


def invite_url(team: Team) -> str:
    return link_builder("team_invitation")(team.pk, team.invitation_number, team.external_id)


def team_by_invitation(token: str) -> Team:
    for team in Team.objects.filter(**signed_lookup("team_invitation", token)):
        return team
    raise Hidden(
        _("This link has been replaced. Ask the team for their new one."), code="invitation_invalid"
    )


def teams(access: Access) -> QuerySet[Team]:
    access.require(Permission.MANAGE)
    members = Prefetch("memberships", Membership.objects.select_related("person"))
    return access.event.teams.prefetch_related(members).order_by("pk")


@prepared
def _teams_of(person_id: int) -> QuerySet[Team]:
    return Team.objects.filter(members=person_id).order_by("pk")


@prepared
def _projects_of(team_id: int) -> QuerySet[Project]:
    return Project.objects.filter(team=team_id).select_related("version").order_by("pk")


@prepared
def _draft_of(team_id: int) -> QuerySet[Draft]:
    return Draft.objects.filter(team=team_id)
