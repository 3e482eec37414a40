"""A widget's options, and the HTML that embeds it."""

from html import escape
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.templatetags.static import static
from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from evenhand.core.routes import absolute_url
from events.models import Event

DEFAULTS: dict[str, Any] = {
    "show": "gallery",
    "track": "",
    "round": "",
    "theme": "auto",
    "size": 12,
}
CONTENTS = [("gallery", _("The gallery")), ("results", _("The published results"))]
THEMES = [("auto", _("As the visitor's device")), ("light", _("Light")), ("dark", _("Dark"))]
MAX_PER_PAGE = 48


class WidgetForm(forms.Form):
    show = forms.ChoiceField(label=_("Show"), choices=CONTENTS)
    track = forms.SlugField(label=_("Track"), required=False, widget=forms.Select)
    round = forms.SlugField(label=_("Round of the results"), required=False, widget=forms.Select)
    theme = forms.ChoiceField(label=_("Colours"), choices=THEMES)
    size = forms.IntegerField(label=_("Projects on a page"), min_value=1, max_value=MAX_PER_PAGE)

    def __init__(self, query: QueryDict) -> None:
        super().__init__(DEFAULTS | {name: value for name, value in query.items() if value})

    def options(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Invalid({name: list(map(str, texts)) for name, texts in self.errors.items()})
        return self.cleaned_data


class Embedding(NamedTuple):
    url: str
    script: str
    iframe: str


def embedding(event: Event, options: dict[str, Any]) -> Embedding:
    chosen = urlencode({name: value for name, value in options.items() if value != DEFAULTS[name]})
    url = f"{absolute_url('widget', event.slug)}?{chosen}".removesuffix("?")
    loader = settings.BASE_URL + static("widget/embed.js")
    source, title = escape(url), escape(event.name)
    return Embedding(
        url,
        f'<script async src="{loader}" data-widget="{source}" data-title="{title}"></script>',
        f'<iframe src="{source}" title="{title}" width="100%" height="640"></iframe>',
    )
