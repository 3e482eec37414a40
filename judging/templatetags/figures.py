from django import template

from judging.report import figures

register = template.Library()
for figure in (
    figures.chance,
    figures.decimal,
    figures.exact,
    figures.percent,
    figures.score,
    figures.signed,
    figures.span,
):
    register.filter(figure)
