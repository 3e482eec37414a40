import re
from collections.abc import Collection
from datetime import datetime
from itertools import chain, count

from django.utils.translation import gettext as _

from audit.services import Log, open_log
from evenhand.core.errors import Conflict, Forbidden, Invalid, NotFound
from evenhand.core.models import max_length, save_changes, validate
from evenhand.core.text import fold
from evenhand.core.times import format_utc, override_request_time, request_time
from events.access import Access, Permission, Viewer, require_account, require_unarchived
from events.deadlines import deadline_errors
from events.models import Event, Person
from events.selectors import by_id
from events.services.people import as_participant
from submissions import actions
from submissions.models import Membership, Team
from submissions.selectors import teams
from submissions.services.window import changing_team, require_in_time, require_open

NAMELESS = "Entrant"  # It is stored, so it is the same in every language.
NAME_STEM = max_length(Team, "name") - len(" (99999)")


def create_team(access: Access, *, name: str) -> Team:
    """Start a team, or return to the one of this name that the viewer was the last to leave."""
    at = request_time()
    with access.writing(Permission.ENTER) as log:
        require_in_time(access.event, None, at)
        if current := teams.own_team(access):
            if current.name == name:
                return current
            raise _already_in_team_error()
        person = access.member(Permission.ENTER)
        left = person.left_teams.filter(name__iexact=name).first()
        team = left or Team(event=access.event, name=name)
        team.left_by = None
        validate(team, constraints=False)
        if not left:
            _require_unused_name(team)
        team.save()
        team.memberships.create(person=person, is_captain=True)
        log.record(actions.TEAM_FORMED, team=team.external_id)
    return team


def start_entry(access: Access) -> Team | None:
    """Check the window, and return the viewer's team. Where people enter alone, it is made here."""
    require_open(access)
    if (team := teams.own_team(access)) or access.event.has_teams:
        return team
    with override_request_time(request_time()), access.writing(Permission.ENTER):
        person = access.member(Permission.ENTER)
        left = person.left_teams.first()
        name = left.name if left else free_team_name(access.event, person.name or NAMELESS)
        return teams.own_team(access) or create_team(access, name=name)


def free_team_name(event: Event, wanted: str) -> str:
    """Return the name, numbered if a team has it already."""
    names = chain([wanted], (f"{wanted[:NAME_STEM]} ({number})" for number in count(2)))
    return next(name for name in names if not event.teams.filter(name__iexact=name))


def follow_name(log: Log, person: Person, old_name: str) -> None:
    """Rename a team that bore this person's name, once that is corrected or erased."""
    old, wanted = old_name or NAMELESS, person.name or NAMELESS
    theirs = re.compile(rf"{re.escape(old)}|{re.escape(old[:NAME_STEM])} \(\d+\)")
    for team in [*person.teams.all(), *person.left_teams.all()]:
        if theirs.fullmatch(team.name):
            is_own = wanted.lower() == team.name.lower()
            _rename(log, team, wanted if is_own else free_team_name(team.event, wanted))


def join_team(viewer: Viewer, *, token: str, consents: Collection[str] = ()) -> Team:
    """Follow a team's invite link, which also registers for the event."""
    user, at = require_account(viewer), request_time()
    event = teams.team_by_invitation(token).event
    require_unarchived(event)
    with override_request_time(at), open_log(event.chain, actor=user.actor) as log:
        team = teams.team_by_invitation(token)
        require_in_time(event, team, at)
        person = as_participant(log, event, user, consents)
        if team.memberships.filter(person=person).exists():
            return team
        if person.memberships.exists():
            raise _already_in_team_error()
        require_joinable(team)
        team.memberships.create(person=person)
        log.record(actions.TEAM_JOINED, team=team.external_id, person=person.external_id)
    return team


def require_joinable(team: Team) -> None:
    require_unarchived(team.event)
    require_in_time(team.event, team, request_time())
    if team.memberships.count() >= team.event.max_team_size:
        raise Conflict(_("This team is full."), code="team_full")


def rename_team(access: Access, *, name: str) -> Team:
    with changing_team(access) as (log, team):
        _require_captain(access, team)
        _rename(log, team, name)
    return team


def correct_team_name(access: Access, *, team_id: str, name: str) -> Team:
    """Rename a team as an organizer, after the deadline too: the name goes on certificates."""
    with access.writing(Permission.MANAGE) as log:
        team = by_id(teams.teams(access), team_id)
        _rename(log, team, name)
    return team


def replace_invite_link(access: Access) -> Team:
    with changing_team(access) as (log, team):
        _require_captain(access, team)
        _replace_link(log, team)
        access.warn(_("Whoever has the old link can no longer join %s with it.") % team)
    return team


def transfer_captaincy(access: Access, *, person_id: str) -> Team:
    with changing_team(access) as (log, team):
        _require_captain(access, team)
        member = _get_member(team, person_id)
        _make_captain(log, member)
        access.warn(_("%s becomes captain, and only they can hand that back.") % member.person)
    return team


def remove_member(access: Access, *, person_id: str) -> None:
    """Leave the team or, as its captain, remove somebody else."""
    with changing_team(access) as (log, team):
        leaving = person_id == access.member(Permission.ENTER).external_id
        if not leaving:
            _require_captain(access, team)
        member = _get_member(team, person_id)
        action = actions.TEAM_LEFT if leaving else actions.MEMBER_REMOVED
        log.record(action, team=team.external_id, person=person_id)
        successor = vacate_seat(log, member)
        if successor is None:
            _abandon(access, log, member)
        elif leaving:
            access.warn(_("You need an invite link to come back to %s and its draft.") % team)
            if member.is_captain:
                access.warn(_("%s becomes captain.") % successor.person)
        else:
            _replace_link(log, team)  # Or they could walk straight back in.
            access.warn(_("%s loses the team and its draft.") % member.person)
            access.warn(_("The invite link is replaced, so they need the new one to come back."))


def vacate_seat(log: Log, member: Membership) -> Membership | None:
    """End a membership, and return the longest-standing member, who succeeds a captain."""
    member.delete()
    successor = member.team.memberships.first()
    if successor and member.is_captain:
        _make_captain(log, successor)
    return successor


def extend_deadline(access: Access, *, team_id: str, until: datetime | None, reason: str) -> Team:
    """Give one team longer or, with no time, end their extension."""
    with access.writing(Permission.MANAGE) as log:
        team = by_id(teams.teams(access), team_id)
        if until and until <= access.event.submissions_close:
            raise Invalid({"extended_until": [_("Choose a time after the event's own deadline.")]})
        if until and (objections := deadline_errors(access.event, until)):
            raise Invalid({"extended_until": objections})
        if until and not reason.strip():
            raise Invalid({"extension_reason": [_("Say why this team gets longer.")]})
        if save_changes(
            team, {"extended_until": until, "extension_reason": reason if until else ""}
        ):
            if until:
                log.record(actions.EXTENDED, team=team_id, until=format_utc(until), note=reason)
            else:
                log.record(actions.EXTENSION_ENDED, team=team_id)
    return team


def _abandon(access: Access, log: Log, last: Membership) -> None:
    """Keep an emptied team for its last member if it holds any work, and otherwise delete it."""
    team = last.team
    if team.projects.submitted().exists():
        message = _("You are the last member. Take back the team's entry before you leave.")
        raise Conflict(message, code="last_member")
    if team.projects.exists() or teams.draft_of(team).content or team.extended_until:
        save_changes(team, {"left_by": last.person})
        _replace_link(log, team)
        access.warn(_("You are the last member of %s, so nobody will submit its draft.") % team)
        access.warn(_("The draft is kept: until the deadline, you can return to it from here."))
    else:
        access.warn(_("You are the last member of %s. It has no draft, and is dissolved.") % team)
        team.delete()


def _require_unused_name(team: Team) -> None:
    if team.event.teams.exclude(pk=team.pk).filter(name__iexact=team.name).exists():
        message = _("Another team has this name. To join them, ask for their invite link.")
        raise Invalid({"name": [message]})


def _rename(log: Log, team: Team, name: str) -> None:
    if save_changes(team, {"name": name}):
        _require_unused_name(team)
        team.projects.update(search_team=fold(name))
        log.record(actions.TEAM_RENAMED, team=team.external_id)


def _require_captain(access: Access, team: Team) -> None:
    if not teams.acts_as_captain(access, teams.memberships(team)):
        raise Forbidden(_("Only the team's captain can do this."), code="not_captain")


def _get_member(team: Team, person_id: str) -> Membership:
    for member in team.memberships.filter(person__external_id=person_id):
        return member
    raise NotFound(_("Your team has no such member."))


def _make_captain(log: Log, member: Membership) -> None:
    if not member.is_captain:
        member.team.memberships.update(is_captain=False)
        save_changes(member, {"is_captain": True})
        log.record(
            actions.CAPTAIN_CHANGED, team=member.team.external_id, person=member.person.external_id
        )


def _replace_link(log: Log, team: Team) -> None:
    save_changes(team, {"invitation_number": team.invitation_number + 1})
    log.record(actions.LINK_REPLACED, team=team.external_id)


def _already_in_team_error() -> Conflict:
    return Conflict(_("You are already in a team. Leave it first."), code="already_in_team")
