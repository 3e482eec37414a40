from django import template

from events.access import Access
from judging.floor import selectors
from judging.models import Round
from submissions.models import Project

register = template.Library()


@register.inclusion_tag("floor/held_notice.html")
def held_marks(round: Round) -> dict[str, object]:
    """Show how many marks are held, above all where organizers are about to publish."""
    return {"round": round, "held": selectors.held_count(round)}


@register.simple_tag
def table_of(access: Access, project: Project | None) -> dict[str, str] | None:
    return selectors.table_of(access, project) if project else None
