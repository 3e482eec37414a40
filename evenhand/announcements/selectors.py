from django.db.models import QuerySet

from audit.actions import Audience
from evenhand.announcements.audiences import ROLES, Outcomes
from evenhand.announcements.merging import Message, merge
from evenhand.announcements.models import (
    FIXED_GROUPS,
    OUTCOME_GROUPS,
    Addressee,
    Announcement,
    Group,
)
from evenhand.results.selectors import published_results
from events.access import Access, Permission
from events.cache import cached_as_of, until_next_write


def announcements(access: Access) -> QuerySet[Announcement]:
    access.require(Permission.MANAGE)
    return access.event.announcements.all()


def own_messages(access: Access, *, limit: int | None = None) -> list[Message]:
    """Return the announcements to the viewer, the newest first."""
    event, person = access.event, access.person
    if person is None:
        return []
    sent = cached_as_of(
        event, "announcements", access.public_change, lambda: list(event.announcements.all())
    )
    prizes: dict[int, dict[int, str]] = {}
    if access.enters and any(each.audience in FIXED_GROUPS for each in sent):
        for row in Addressee.objects.filter(team__members=person):
            prizes.setdefault(row.announcement_id, {})[row.team_id] = row.prizes
    own = [
        each
        for each in sent
        if each.pk in prizes or person.role in ROLES.get(Group(each.audience), ())
    ]
    messages = []
    for each in own[:limit]:
        told = prizes.get(each.pk, {})
        is_outdated = each.audience in OUTCOME_GROUPS and any(
            _outcomes(access).contradict(each.audience, *team) for team in told.items()
        )
        messages.append(merge(each, [person], told)[0]._replace(is_outdated=is_outdated))
    return messages


def misinformed_teams(access: Access) -> list[str]:
    """Return the names of the teams in the event whose last letter on their outcome is untrue."""
    access.require(Permission.MANAGE)
    letters = Addressee.objects.filter(
        announcement__event=access.event, announcement__audience__in=OUTCOME_GROUPS
    )
    rows = letters.order_by("announcement_id").values_list(
        "team", "team__name", "announcement__audience", "prizes"
    )
    if not (last := {team: letter for team, *letter in rows}):
        return []
    outcomes = _outcomes(access)
    return sorted(
        name
        for team, (name, audience, prizes) in last.items()
        if team in outcomes.entered and outcomes.contradict(audience, team, prizes)
    )


def _outcomes(access: Access) -> Outcomes:
    return until_next_write(
        access.event,
        "outcomes",
        lambda: Outcomes.of(access.event, published_results(access)),
        Audience.PUBLIC,
    )
