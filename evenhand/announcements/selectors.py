from django.db.models import QuerySet

from audit.actions import Audience
from evenhand.announcements.audiences import ROLES
from evenhand.announcements.merging import Message, merge
from evenhand.announcements.models import FIXED_GROUPS, Addressee, Announcement, Group
from events.access import Access, Permission
from events.cache import until_next_write


def announcements(access: Access) -> QuerySet[Announcement]:
    access.require(Permission.MANAGE)
    return access.event.announcements.all()


def own_messages(access: Access, *, limit: int | None = None) -> list[Message]:
    """Return the announcements to the viewer, the newest first."""
    event, person = access.event, access.person
    if person is None:
        return []
    sent = until_next_write(
        event, "announcements", lambda: list(event.announcements.all()), Audience.PUBLIC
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
    return [merge(each, [person], prizes.get(each.pk, {}))[0] for each in own[:limit]]
