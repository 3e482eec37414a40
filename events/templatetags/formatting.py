from datetime import datetime, timedelta
from datetime import timezone as fixed_zone
from decimal import Decimal
from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format, number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from evenhand.core.covers import cover_svg, seed_of
from evenhand.core.markdown import render_markdown
from events.models import Event

register = template.Library()
register.filter("markdown", render_markdown)


@register.filter
def cover(name: str) -> SafeString:
    """Draw the generated cover of whatever has this name."""
    return cover_svg(seed_of(name))


@register.filter
def cover_url(name: str, won: object = False) -> str:
    """Return the address of that cover as a picture, with a medal for a winner."""
    return reverse("medal" if won else "cover", args=[seed_of(name)])


@register.filter
def grouped(number: Decimal | str) -> str:
    """Format an exact number with separators between its thousands."""
    return number_format(Decimal(number), force_grouping=True)


@register.filter
def when(moment: datetime, event: Event | None = None) -> SafeString:
    """Format a time in the event's zone, with the zone named."""
    local = timezone.localtime(moment, event.zone if event else None)
    text = _formatted(local.isoformat(timespec="minutes"), local.tzname(), get_language())
    return format_html('<time datetime="{}">{}</time>', local.isoformat(), text)


@lru_cache(maxsize=4096)  # Formatting is slow, and lists repeat their minutes.
def _formatted(minute: str, zone_name: str, language: str) -> str:
    # With a fixed offset, as Django would not name the zone in the hour that comes twice.
    moment = datetime.fromisoformat(minute)
    zone = fixed_zone(moment.utcoffset() or timedelta(), zone_name)
    return date_format(moment.replace(tzinfo=zone), "DATETIME_FORMAT")
