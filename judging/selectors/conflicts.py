from typing import Any

from django.db.models import QuerySet

from events.access import Access, Permission
from judging.conflicts import detect_conflicts
from judging.models import ConflictOfInterest


def conflicts(access: Access) -> QuerySet[ConflictOfInterest]:
    access.require(Permission.MANAGE)
    return access.event.conflicts.select_related("judge", "team")


def detected_conflicts(access: Access) -> list[dict[str, Any]]:
    access.require(Permission.MANAGE)
    found = detect_conflicts(access.event)
    judges = access.event.people.in_bulk({conflict.judge for conflict in found})
    teams = access.event.teams.in_bulk({conflict.team for conflict in found})
    return [{"judge": judges[c.judge], "team": teams[c.team], "reason": c.reason} for c in found]
