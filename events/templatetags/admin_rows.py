"""The rows of an admin list. Django's own tag works out for every cell what its column is, and
reverses a URL for every row, which takes most of the page's time."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django import template
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.templatetags.admin_list import result_headers
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.contrib.admin.utils import display_for_value
from django.contrib.admin.views.main import ChangeList
from django.db.models import Model
from django.utils.html import conditional_escape, escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from events.templatetags.portal import when

register = template.Library()
Cell = Callable[[Model], str]


@register.inclusion_tag("admin/change_list_results.html")
def result_table(changelist: ChangeList) -> dict[str, Any]:
    headers = list(result_headers(changelist))
    columns = [_column(changelist, str(name)) for name in changelist.list_display]
    return {
        "result_headers": headers,
        "num_sorted_fields": sum(bool(header.get("sorted")) for header in headers),
        "results": [
            [mark_safe("".join(cell(row) for cell in columns))] for row in changelist.result_list
        ],
    }


def _column(changelist: ChangeList, name: str) -> Cell:
    if name == "action_checkbox":
        label = escape(_("Select"))
        return lambda row: (
            f'<td class="action-checkbox"><input type="checkbox" name="{ACTION_CHECKBOX_NAME}" '
            f'value="{row.pk:d}" class="action-select" '
            f'aria-label="{label} {escape(row)}"></td>'
        )
    text = _text(changelist, name)
    if name not in (changelist.list_display_links or ()):
        return lambda row: f'<td class="field-{name}">{text(row)}</td>'
    filters: dict[str, Any] = {
        "preserved_filters": changelist.preserved_filters,
        "opts": changelist.opts,
    }
    url = add_preserved_filters(filters, changelist.url_for_result(changelist.model(pk=0)))
    before, after = escape(url).split("/0/change/", 1)
    return lambda row: (
        f'<th class="field-{name}">'
        f'<a href="{before}/{row.pk:d}/change/{after}">{text(row)}</a></th>'
    )


def _text(changelist: ChangeList, name: str) -> Cell:
    """A column's values as escaped HTML."""
    admin, fields = changelist.model_admin, {f.name: f for f in changelist.opts.fields}
    empty = admin.get_empty_value_display()
    method = None if name in fields or name == "__str__" else getattr(admin, name, None)
    choices = {key: str(label) for key, label in getattr(fields.get(name), "flatchoices", [])}
    words = {True: _("Yes"), False: _("No")}

    def text(row: Model) -> str:
        match method(row) if method else getattr(row, name):
            case datetime() as moment:
                return when(moment)
            case bool() as flag:
                return escape(words[flag])
            case str() as typed if typed:
                return conditional_escape(choices.get(typed, typed))
            case other:
                value = other() if callable(other) else other
                return conditional_escape(display_for_value(value, empty))

    return text
