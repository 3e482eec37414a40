from django import template

from judging.floor.selectors import held_count
from judging.models import Round

register = template.Library()


@register.inclusion_tag("floor/held_notice.html")
def held_marks(round: Round) -> dict[str, object]:
    """Show how many marks are held, above all where organizers are about to publish."""
    return {"round": round, "held": held_count(round)}
