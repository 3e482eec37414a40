from typing import Any

from django import template

from evenhand.announcements.selectors import misinformed_teams, own_messages
from evenhand.core.text import name_some
from events.access import Access

register = template.Library()

SHOWN = 2


@register.inclusion_tag("announcements/latest.html")
def latest_announcements(access: Access) -> dict[str, Any]:
    latest = own_messages(access, limit=SHOWN + 1)
    return {"announcements": latest[:SHOWN], "has_more": len(latest) > SHOWN, "event": access.event}


@register.inclusion_tag("admin/outdated_letters.html")
def outdated_letters(access: Access) -> dict[str, Any]:
    teams = misinformed_teams(access) if access.manages else []
    return {"count": len(teams), "names": name_some(teams), "event": access.event}
