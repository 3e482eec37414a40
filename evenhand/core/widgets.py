"""Django renders each input through three nested templates, which dwarfs the rest of a form."""

from typing import Any

from django.forms.renderers import TemplatesSetting
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.utils.html import format_html

WIDGETS = "django/forms/widgets"
TEXTAREA = f"{WIDGETS}/textarea.html"
INPUTS = {
    f"{WIDGETS}/{kind}.html"
    for kind in ["checkbox", "email", "hidden", "number", "password", "text", "url"]
}


class FormRenderer(TemplatesSetting):
    """Writes the plainest widgets directly, exactly as their templates would."""

    def render(
        self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None
    ) -> str:
        if template_name not in (*INPUTS, TEXTAREA):
            return super().render(template_name, context, request)
        widget = context["widget"]
        name, value, more = widget["name"], widget["value"], flatatt(widget["attrs"])
        if template_name == TEXTAREA:
            return format_html('<textarea name="{}"{}>\n{}</textarea>', name, more, value or "")
        filled = flatatt({"value": value})
        return format_html('<input type="{}" name="{}"{}{}>', widget["type"], name, filled, more)
