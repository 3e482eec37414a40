from typing import Any

from django import template

from evenhand.announcements.selectors import own_messages
from events.access import Access

register = template.Library()

SHOWN = 2


@register.inclusion_tag("announcements/latest.html")
def latest_announcements(access: Access) -> dict[str, Any]:
    latest = own_messages(access, limit=SHOWN + 1)
    return {"announcements": latest[:SHOWN], "has_more": len(latest) > SHOWN, "event": access.event}
