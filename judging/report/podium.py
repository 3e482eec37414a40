"""Whether the podium survives changes that should not matter."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from judging.engine.report import Podium, Stability
from judging.report.charts import Excerpt
from judging.report.names import Names

MOST_CHANGES = 25


@dataclass(frozen=True)
class Trials:
    """One kind of change, and those of its kind that moved the podium."""

    label: str
    tried: int
    upsets: int  # How many put another project on it
    changes: Excerpt[dict[str, Any]]


def podium_trials(stability: Stability, names: Names) -> list[Trials]:
    def summed_up(label: str, tried: int, outcomes: list[tuple[str, Podium]]) -> Trials:
        moved = [pair for pair in outcomes if pair[1]["podium"] != stability["podium"]]
        moved.sort(key=lambda pair: (pair[1]["same_winner"], not pair[1]["left"]))
        changes = [
            {
                "change": change,
                "podium": [
                    {"title": names.project(key), "is_new": key in outcome["entered"]}
                    for key in outcome["podium"]
                ],
                "left": [names.project(key) for key in outcome["left"]],
            }
            for change, outcome in moved[:MOST_CHANGES]
        ]
        upsets = sum(bool(outcome["left"]) for _change, outcome in moved)
        return Trials(label, tried, upsets, Excerpt(changes, len(moved)))

    without, weight = _("Without {name}"), _("Weight of {name} × {factor:g}")
    penalty = {
        "project": _("Project penalty × {factor:g}"),
        "judge": _("Judge penalty × {factor:g}"),
    }
    kinds = [
        summed_up(
            _("Leaving out one judge"),
            stability["judges_checked"],
            [(without.format(name=names.judge(t["judge"])), t) for t in stability["without_judge"]],
        ),
        summed_up(
            _("Changing one weight"),
            len(stability["weights"]),
            [
                (weight.format(name=names.criterion(t["criterion"]), factor=t["factor"]), t)
                for t in stability["weights"]
            ],
        ),
        summed_up(
            _("Correcting more or less strongly"),
            len(stability["penalties"]),
            [(penalty[t["penalty"]].format(factor=t["factor"]), t) for t in stability["penalties"]],
        ),
    ]
    return [kind for kind in kinds if kind.tried]
