from typing import Any

from django import template

from events.access import Access
from submissions.models import Project
from voting.selectors.comments import LATEST, are_withheld, latest_on

register = template.Library()


@register.inclusion_tag("voting/comments_latest.html")
def latest_comments(access: Access, project: Project) -> dict[str, Any]:
    """Render a project's latest comments, in one query."""
    comments = latest_on(access, project)
    return {
        "access": access,
        "event": access.event,
        "project": project,
        "comments": comments[:LATEST],
        "more": len(comments) > LATEST,
        "held": are_withheld(access),
    }
