from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from evenhand.core.markdown import render_markdown
from events.models import Event

register = template.Library()
register.filter("markdown", render_markdown)


@register.filter
def when(moment: datetime, event: Event | None = None) -> SafeString:
    """A time in the event's zone, with the zone named."""
    local = timezone.localtime(moment, event.zone if event else None)
    return format_html(
        '<time datetime="{}">{}</time>', local.isoformat(), date_format(local, "DATETIME_FORMAT")
    )
