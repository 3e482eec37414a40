import pytest
from django import forms
from django.forms.renderers import TemplatesSetting
from django.test.html import parse_html

from evenhand.core.widgets import FormRenderer

WIDGETS = [
    forms.CheckboxInput,
    forms.EmailInput,
    forms.HiddenInput,
    forms.NumberInput,
    forms.PasswordInput,
    forms.Textarea,
    forms.TextInput,
    forms.URLInput,
]


@pytest.mark.parametrize("widget", WIDGETS)
@pytest.mark.parametrize("value", [None, "", 0, True, '"><script>&amp;', "\nA line"])
def test_a_widget_is_what_djangos_template_makes_it(widget, value):
    attributes = {"required": True, "disabled": False, "maxlength": 1000, "title": '"<'}
    ours, stock = (
        widget(attributes).render("a&b", value, renderer=renderer)
        for renderer in [FormRenderer(), TemplatesSetting()]
    )
    assert parse_html(ours) == parse_html(stock)
    assert ours.partition(">")[2] == stock.partition(">")[2]


@pytest.mark.parametrize(
    "widget", [forms.Select, forms.SelectMultiple, forms.CheckboxSelectMultiple, forms.RadioSelect]
)
@pytest.mark.parametrize("attributes", [{}, {"id": "pick", "class": "wide"}])
@pytest.mark.parametrize("more", [[], [("<Group>", [("g", "Grouped")])]])
def test_choices_are_what_djangos_templates_make_them(widget, attributes, more):
    choices = [("", "None"), (1000, "<b>Bold</b> & co"), ('"', "Quote"), *more]
    ours, stock = (
        widget(attributes, choices).render("pick", 1000, renderer=renderer)
        for renderer in [FormRenderer(), TemplatesSetting()]
    )
    assert parse_html(ours) == parse_html(stock)
