"""Everything that an organizer learns from a run. It names judges: never show it in public."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from judging.engine import ProjectRow, Report
from judging.engine.report import Component, Duplicate, Explanation, Model, Outlier, Pairwise
from judging.report.charts import Excerpt
from judging.report.judges import flags_raised, is_flagged, judges
from judging.report.names import Names
from judging.report.podium import Trials, podium_trials
from judging.report.signal import Signal, signal

MOST_EXPLAINED = 100
MOST_TERMS = 12
MOST_LISTED = 25
MOST_EXAMPLES = 3
EXPLAINED_PLACES = 3

Item = TypeVar("Item")
Table = Excerpt[dict[str, Any]]


@dataclass(frozen=True)
class Diagnostics:
    model: Model
    signal: Signal
    podium: list[str]
    trials: list[Trials]
    is_refitted: bool
    head_to_head: list[dict[str, Any]]
    judges: Table
    flagged: int
    flags: list[dict[str, Any]]
    outliers: Table
    duplicates: Table
    components: Table
    explanations: Table

    @property
    def podium_holds(self) -> bool:
        return not any(kind.upsets for kind in self.trials)


def diagnostics(report: Report, names: Names) -> Diagnostics:
    def table(
        items: Sequence[Item], present: Callable[[Item, Names], dict[str, Any]], limit: int
    ) -> Table:
        return Excerpt([present(item, names) for item in items[:limit]], len(items))

    explained = [(row, row["explanation"]) for row in report["projects"] if row["explanation"]]
    return Diagnostics(
        model=report["model"],
        signal=signal(report["model"], names),
        podium=[names.project(key) for key in report["stability"]["podium"]],
        trials=podium_trials(report["stability"], names),
        is_refitted=report["stability"]["refitted"],
        head_to_head=head_to_head(report["pairwise"], names),
        judges=judges(report, names),
        flagged=sum(map(is_flagged, report["judges"])),
        flags=flags_raised(report),
        outliers=table(report["outliers"], _outlier, MOST_LISTED),
        duplicates=table(report["duplicates"], _duplicate, MOST_LISTED),
        components=table(report["components"], _component, MOST_LISTED),
        explanations=table(explained, _explanation, MOST_EXPLAINED),
    )


def head_to_head(pairwise: Pairwise, names: Names) -> list[dict[str, Any]]:
    def shade(chance: float | None) -> str:
        if chance is None or 0.25 < chance < 0.75:
            return ""
        return "likely" if chance > 0.5 else "unlikely"

    return [
        {"title": names.project(key), "cells": [{"chance": c, "shade": shade(c)} for c in chances]}
        for key, chances in zip(pairwise["projects"], pairwise["chances"], strict=True)
    ]


def _outlier(outlier: Outlier, names: Names) -> dict[str, Any]:
    return {
        **outlier,
        "name": names.judge(outlier["judge"]),
        "title": names.project(outlier["project"]),
    }


def _duplicate(duplicate: Duplicate, names: Names) -> dict[str, Any]:
    return {
        **duplicate,
        "title": names.project(duplicate["kept"]),
        "disagreements": Excerpt(
            [
                {**pair, "name": names.judge(pair["judge"])}
                for pair in duplicate["disagreements"][:MOST_TERMS]
            ],
            len(duplicate["disagreements"]),
        ),
    }


def _component(component: Component, names: Names) -> dict[str, Any]:
    return {
        "projects": len(component["projects"]),
        "judges": len(component["judges"]),
        "examples": [names.project(key) for key in component["projects"][:MOST_EXAMPLES]],
        "offset_sd": component["offset_sd"],
    }


def _explanation(explained: tuple[ProjectRow, Explanation], names: Names) -> dict[str, Any]:
    row, explanation = explained
    terms = sorted(explanation["judges"], key=lambda term: -abs(term["effect"]))
    lines: list[dict[str, Any]] = [
        {**term, "label": names.judge(term["judge"])} for term in terms[:MOST_TERMS]
    ]
    if rest := terms[MOST_TERMS:]:
        label = ngettext("{count} more judge", "{count} more judges", len(rest))
        effect = sum(term["effect"] for term in rest)
        lines.append({"label": label.format(count=len(rest)), "effect": effect})
    # The pull takes up the rounding, so that the column adds up as it is printed.
    above = [explanation["raw"], *(line["effect"] for line in lines)]
    pull = round(row["score"] or 0, EXPLAINED_PLACES) - sum(
        round(value, EXPLAINED_PLACES) for value in above
    )
    lines.append({"label": _("Pull towards the average"), "effect": pull})
    return {
        "rank": row["rank"],
        "title": names.project(row["id"]),
        "raw": explanation["raw"],
        "lines": [{"score": None, "leniency": None} | line for line in lines],
        "score": row["score"],
    }
