"""Rewording of messages for pages, with links to fields in place of the command's options."""

import re
from collections.abc import Iterable, Mapping

from django import forms
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from judging.scoresheets.options import ReadOptions

COLUMN = "column_"  # Starts the name of a field that chooses a list's column.
# Quoted text is the file's own, and stays as it is.
QUOTED_OR_OPTION = re.compile(
    r'("(?:\\.|[^"\\])*"|--column \w+=COLUMN|--[a-z-]+[a-z](?: (?:first|last|none|judges)\b)?)'
)


def link_options(
    messages: Iterable[str], pages: Mapping[str, forms.Form], *, linked: bool = True
) -> list[SafeString]:
    """Link each option to its field. `pages` has the forms by address, empty for this page."""
    fields = {_option_of(f.name): (address, f) for address, form in pages.items() for f in form}

    def worded(part: str) -> str:
        option, _space, value = (part, "", "") if "=" in part else part.partition(" ")
        if option not in fields:
            return escape(part)
        address, field = fields[option]
        choice = dict(getattr(field.field.widget, "choices", [])).get(value) if value else None
        label = f"{field.label}: {choice}" if choice else field.label
        if not linked:
            return format_html("<em>{}</em>", label)
        return format_html('<a href="{}#{}">{}</a>', address, field.auto_id, label)

    return [mark_safe("".join(map(worded, QUOTED_OR_OPTION.split(text)))) for text in messages]


def _option_of(field: str) -> str:
    if field.startswith(COLUMN):
        return ReadOptions().option_for(field.removeprefix(COLUMN))
    return "--prize" if field == "prizes" else f"--{field.replace('_', '-')}"
