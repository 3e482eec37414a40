from typing import Any

from django import template

from evenhand.sponsors.selectors import prizes_without_link
from events.access import Access

register = template.Library()


@register.inclusion_tag("sponsors/offer.html")
def sponsors_offer(access: Access) -> dict[str, Any]:
    return {"event": access.event, "missing": prizes_without_link(access)}
