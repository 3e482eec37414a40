"""Finds teams that have an organizer on them, who could read their own marks."""

from django.db.models import QuerySet

from evenhand.core.mailboxes import mailbox
from evenhand.results import actions
from evenhand.results.models import Disclosure
from events.access import Access, Permission
from events.models import Role, User
from events.selectors import by_id
from submissions.models import Membership, Status, Team


def teams_with_organizers(access: Access) -> QuerySet[Team]:
    """Return the competing teams on which a member has an organizer's or a site admin's mailbox."""
    access.require(Permission.MANAGE)
    event = access.event
    organizers = event.people.filter(role=Role.ORGANIZER).values_list("email", "user__email")
    admins = User.objects.filter(is_superuser=True, is_active=True).values_list("email")
    theirs = {mailbox(address) for row in [*organizers, *admins] for address in row if address}
    members = Membership.objects.filter(team__event=event, team__projects__status=Status.SUBMITTED)
    teams = {
        team
        for team, *addresses in members.values_list("team", "person__email", "person__user__email")
        if any(mailbox(address) in theirs for address in set(addresses) if address)
    }
    return event.teams.filter(pk__in=teams).select_related("disclosure").order_by("pk")


def disclose(access: Access, *, team_id: str) -> Team:
    """Acknowledge that an organizer is on the team. The results then say so."""
    with access.writing(Permission.MANAGE) as log:
        team = by_id(teams_with_organizers(access), team_id)
        team.disclosure, is_new = Disclosure.objects.get_or_create(team=team)
        if is_new:
            log.record(actions.DISCLOSED, team=team_id)
    return team
