"""Markdown as safe HTML, at a bounded cost for any text."""

import re
from itertools import accumulate

import nh3
import pyromark
from django.core.exceptions import ValidationError
from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.caches import memoize
from evenhand.core.hashing import sha256

MAX_CELLS, MAX_DEPTH, MAX_TAGS, MAX_HTML = 500_000, 100, 50_000, 600_000
TOO_MANY_CELLS = _("Its tables are too large to show. Give them fewer columns.")
TOO_DEEP = _("Its quotes, lists or emphasis are nested too deeply to show.")
TOO_LONG = _("It has too much formatting to show. Use fewer table cells, list items or links.")

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
# HTML stays text, and an image stays a link, or readers' browsers would call other sites. The
# parser has no switch for either, so a noncharacter after their first sign hides them from it.
_HTML_OR_IMAGE = re.compile(r"<(?=[!?]|/?[A-Za-z][A-Za-z0-9-]*(?![^\s/>]))|!(?=\[)")
_BREAK, _BREAK_IN_URL = "\ufdd0", "%EF%B7%90"
_ENDLESS_NESTING = re.compile(r"(?:\s*(?:>|[-+*]\s|\d+[.)]\s)){500}")
_NESTING_TAG = re.compile(r"<(/?)(?:blockquote|li|em|strong|del)>")
_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img"},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer ugc",
)


def render_markdown(text: str) -> SafeString:
    """Return the text as HTML. What `validate_markdown` refuses is shown as it was typed."""
    return _outcome(text)[0]


def validate_markdown(text: str) -> None:
    if problem := _outcome(text)[1]:
        raise ValidationError(problem)


@memoize(megabytes=8, key=sha256)
def _outcome(text: str) -> tuple[SafeString, StrOrPromise]:
    try:
        return mark_safe(_render(text)), ""
    except ValidationError as error:
        return mark_safe(linebreaks(text, autoescape=True)), error.message


def _render(text: str) -> str:
    # Short rows are filled up, so a table costs its widest line times its length.
    lines = re.split(r"\r\n?|\n", text)
    if max(line.count("|") for line in lines) * len(lines) > MAX_CELLS:
        raise ValidationError(TOO_MANY_CELLS)
    if any(map(_ENDLESS_NESTING.match, lines)):  # Every line after it would cost its depth.
        raise ValidationError(TOO_DEEP)
    html = pyromark.html(_HTML_OR_IMAGE.sub(rf"\g<0>{_BREAK}", text), options=_OPTIONS)
    if len(html) > MAX_HTML or html.count("<") > MAX_TAGS:
        raise ValidationError(TOO_LONG)
    depths = accumulate(-1 if closes else 1 for closes in _NESTING_TAG.findall(html))
    if max(depths, default=0) > MAX_DEPTH:
        raise ValidationError(TOO_DEEP)
    html = html.replace(_BREAK, "").replace(_BREAK_IN_URL, "")
    # The page's own title is its only h1.
    return _cleaner.clean(html.replace("<h1>", "<h2>").replace("</h1>", "</h2>"))
