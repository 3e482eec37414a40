"""Django renders each input and each choice through nested templates, which dwarfs the rest of
a form. These functions write the same HTML directly."""

from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

Widget = dict[str, Any]


class FormRenderer(TemplatesSetting):
    def render(
        self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None
    ) -> str:
        write = WRITERS.get(template_name.removeprefix("django/forms/widgets/"))
        if write and not any(group for group, *_ in context["widget"].get("optgroups", [])):
            return mark_safe(write(context["widget"]))
        return super().render(template_name, context, request)


def _input(widget: Widget) -> str:
    value = widget["value"] if widget["value"] is None else str(widget["value"])
    return _tag(
        "input",
        **{"type": widget["type"], "name": widget["name"], "value": value, **widget["attrs"]},
    )


def _textarea(widget: Widget) -> str:
    start = _tag("textarea", name=widget["name"], **widget["attrs"])
    return f"{start}\n{_text(widget['value'] or '')}</textarea>"


def _select(widget: Widget) -> str:
    options = "".join(
        f"{_tag('option', value=str(option['value']), **option['attrs'])}"
        f"{_text(option['label'])}</option>"
        for option in _options(widget)
    )
    return f"{_tag('select', name=widget['name'], **widget['attrs'])}{options}</select>"


def _boxes(widget: Widget) -> str:
    boxes = "".join(
        f"<div>{_tag('label', **{'for': option['attrs'].get('id')})}"
        f"{_input(option)} {_text(option['label'])}</label></div>"
        for option in _options(widget)
    )
    outer = {name: widget["attrs"].get(name) for name in ("id", "class")}
    return f"{_tag('div', **outer)}{boxes}</div>"


def _options(widget: Widget) -> Iterator[Widget]:
    return (option for _group, options, _index in widget["optgroups"] for option in options)


def _tag(element: str, /, **attributes: object) -> str:
    written = (
        f" {name}" if value is True else f' {name}="{escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{element}{''.join(written)}>"


def _text(value: object) -> str:
    return text if isinstance(text := str(value), SafeString) else escape(text)


WRITERS: dict[str, Callable[[Widget], str]] = {
    **{
        f"{kind}.html": _input
        for kind in ["checkbox", "email", "hidden", "number", "password", "text", "url"]
    },
    "textarea.html": _textarea,
    "select.html": _select,
    "checkbox_select.html": _boxes,
    "radio.html": _boxes,
}
