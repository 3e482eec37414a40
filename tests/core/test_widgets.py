import pytest
from django import forms
from django.forms.renderers import DjangoTemplates
from django.test.html import parse_html

CHOICES = [("", "None"), (1000, "<b>A & B</b>"), ('"Group"', [('x"y', "One"), ("z", "Two")])]


@pytest.mark.parametrize(
    ("widget", "value"),
    [(forms.Select, None), (forms.Select, 1000), (forms.SelectMultiple, ['x"y', "z"])],
)
def test_our_select_renders_what_djangos_does(widget, value):
    select = widget({"id": "pick", "required": True}, CHOICES)
    stock = select.render("pick", value, renderer=DjangoTemplates())
    assert parse_html(select.render("pick", value)) == parse_html(stock)
