"""Every method's ranking of the same reviews, side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from judging.engine import Row
from judging.report.charts import Excerpt
from judging.report.names import Names

MOST_PROJECTS = 50
NAMES = {
    "joint": gettext_lazy("Corrected for judges"),
    "ridge": gettext_lazy("Corrected to predict"),
    "scaled-ridge": gettext_lazy("Ranges evened out"),
    "zscore": gettext_lazy("Against own average"),
    "raw": gettext_lazy("Plain average"),
}
DESCRIPTIONS = {
    "joint": gettext_lazy(
        "Estimates each project's quality and each judge's leniency together, and allows for not "
        "knowing how much either varies."
    ),
    "ridge": gettext_lazy(
        "The same model, with the one strength of correction that best predicts hidden reviews."
    ),
    "scaled-ridge": gettext_lazy(
        "Evens out each judge's average and spread, then applies a fixed strength of correction."
    ),
    "zscore": gettext_lazy(
        "Measures each score against that judge's own average and spread. It assumes that every "
        "judge saw equally good projects."
    ),
    "raw": gettext_lazy("The plain mean, with no correction."),
}


@dataclass(frozen=True)
class MethodComparison:
    verdict: str
    methods: list[dict[str, Any]]
    projects: Excerpt[dict[str, Any]]


def method_comparison(compared: Mapping[str, Sequence[Row]], names: Names) -> MethodComparison:
    """Projects come in the first method's order."""
    ranked = {
        method: {row["id"]: row for row in rows if row["rank"]} for method, rows in compared.items()
    }
    order = next(iter(ranked.values()), {})
    # Every draw fills each prize place once, so the odds add up to the number of places.
    top = round(sum(row["p_top"] or 0 for row in order.values()))
    podiums = {method: list(rows)[:top] for method, rows in ranked.items()}
    on_a_podium = {key for podium in podiums.values() for key in podium}
    shown = [key for place, key in enumerate(order) if place < MOST_PROJECTS or key in on_a_podium]
    methods = [
        {"key": key, "name": NAMES[key], "description": DESCRIPTIONS[key]} for key in compared
    ]
    projects = [
        {
            "title": names.project(key),
            "cells": [{**ranked[m][key], "in_top": key in podiums[m]} for m in ranked],
        }
        for key in shown
    ]
    verdict = _verdict(list(podiums.values()), len(on_a_podium), top, names)
    return MethodComparison(verdict, methods, Excerpt(projects, len(order)))


def _verdict(podiums: list[list[str | int]], contenders: int, top: int, names: Names) -> str:
    if not top:
        return _("No project has enough reviews to be ranked.")
    winners = dict.fromkeys(podium[0] for podium in podiums)
    if len(winners) == 1:
        first = _("Every method puts {names} first.")
    else:
        first = _("First place depends on the method: {names}.")
    if contenders == top:
        second = _("They agree on which projects make the top {top}.")
    else:
        second = _("{count} projects make the top {top} under at least one of them.")
    sentences = f"{first} {second}" if top > 1 else first
    return sentences.format(names=", ".join(map(names.project, winners)), count=contenders, top=top)
