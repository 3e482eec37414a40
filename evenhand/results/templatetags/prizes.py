from django import template

from audit.actions import Audience
from evenhand.results.models import Award
from evenhand.results.selectors import winners
from events.access import Access
from events.cache import until_next_write
from submissions.models import Project

register = template.Library()


@register.simple_tag
def prizes_won(access: Access, project: Project) -> list[Award]:
    everybody = until_next_write(access.event, "winners", lambda: winners(access), Audience.PUBLIC)
    return [award for award in everybody if award.project_id == project.pk and award.is_settled]
