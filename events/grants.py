"""Derives django-guardian grants from people's roles, in the transaction that changes them."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import Permission
from django.db.models import QuerySet

from events.models import Event, EventGrant, Person, Role, TrackGrant

ROLE_PERMISSIONS: dict[str, str] = {
    Role.ORGANIZER: "manage_event",
    Role.JUDGE: "judge_event",
    Role.PARTICIPANT: "enter_event",
}

# The user's id, the permission's codename and the object's id.
Grant = tuple[int, str, int]


@dataclass(frozen=True)
class GrantRule:
    table: type[Any]  # A subclass of guardian's UserObjectPermissionBase.
    path_to_event: str
    derive: Callable[[Event, QuerySet[Person]], Iterable[Grant]]


def sync_grants(event: Event, user_ids: Collection[int | None] | None = None) -> None:
    """Make the grants of these users, or of everyone in the event, match their roles."""
    whose = {"user__isnull": False} if user_ids is None else {"user__in": user_ids}
    people = event.people.filter(**whose)
    for rule in RULES:
        grants = rule.table.objects
        grants.filter(**whose, **{rule.path_to_event: event}).delete()
        if wanted := list(rule.derive(event, people)):
            permissions = Permission.objects.filter(codename__in={name for _, name, _ in wanted})
            ids = dict(permissions.values_list("codename", "pk"))
            grants.bulk_create(
                rule.table(user_id=user, permission_id=ids[name], content_object_id=target)
                for user, name, target in wanted
            )


def _event_grants(event: Event, people: QuerySet[Person]) -> Iterable[Grant]:
    for user, role in people.values_list("user", "role"):
        yield user, ROLE_PERMISSIONS[role], event.pk


def _track_grants(event: Event, people: QuerySet[Person]) -> Iterable[Grant]:
    judges = people.filter(role=Role.JUDGE, tracks__isnull=False)
    for user, track in judges.values_list("user", "tracks"):
        yield user, "judge_track", track


# Apps above this one add their own rules when they load.
RULES = [
    GrantRule(EventGrant, "content_object", _event_grants),
    GrantRule(TrackGrant, "content_object__event", _track_grants),
]
