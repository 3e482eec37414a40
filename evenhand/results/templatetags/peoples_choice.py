from typing import Any

from django import template

from events.access import Access
from voting.selectors.tally import published_tally

register = template.Library()


@register.inclusion_tag("results/peoples_choice.html")
def peoples_choice(access: Access) -> dict[str, Any]:
    """The community's prizes beside the judges', once they are published."""
    return {"event": access.event, "tally": published_tally(access)}
