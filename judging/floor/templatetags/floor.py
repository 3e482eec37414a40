from django import template

from judging.floor.selectors import held_count
from judging.models import Round

register = template.Library()


@register.inclusion_tag("floor/held_notice.html")
def held_marks(round: Round) -> dict[str, object]:
    """For organizers' pages, above all where they are about to publish without those marks."""
    return {"round": round, "held": held_count(round)}
