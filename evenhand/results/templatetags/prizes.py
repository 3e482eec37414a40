from django import template

from audit.actions import Audience
from evenhand.results.winners import Winner, winners
from events.access import Access
from events.cache import until_next_write
from submissions.models import Project

register = template.Library()


@register.simple_tag
def prizes_won(access: Access, project: Project) -> list[Winner]:
    everybody = until_next_write(access.event, "winners", lambda: winners(access), Audience.PUBLIC)
    return [win for win in everybody if win.project_id == project.pk and win.settled]
