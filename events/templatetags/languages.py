from functools import lru_cache

from django import template
from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from evenhand.core.languages import PARAMETER

register = template.Library()


@register.simple_tag
def language_switch(request: HttpRequest | None = None) -> SafeString:
    """Link to this page in each language."""
    query = request.META.get("QUERY_STRING", "") if request else ""
    return _switch(query, get_language())


@lru_cache(maxsize=128)  # Every page has it.
def _switch(query: str, current: str) -> SafeString:
    parameters, links = QueryDict(query, mutable=True), []
    for code, name in settings.LANGUAGES:
        parameters[PARAMETER] = code
        links.append((parameters.urlencode(), code, str(code == current).lower(), name))
    link = '<a href="?{}" lang="{}" rel="nofollow" aria-current="{}">{}</a>'
    nav = '<nav class="wrap cluster small languages" aria-label="{}">{}</nav>'
    return format_html(nav, _("Language"), format_html_join(" ", link, links))


@register.filter
def mid_sentence(noun: str) -> str:
    """Return a label as it is written inside a sentence. German nouns keep their capital."""
    return noun if get_language() == "de" else noun.lower()
