"""Each judge's habits, for organizers only."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from judging.engine import Report
from judging.engine.report import JudgeRow
from judging.report.charts import Axis, Excerpt
from judging.report.names import Names

MOST_JUDGES = 100
FLAGS = {
    "flat": (_("Flat"), _("Gave identical marks on every criterion to three or more projects.")),
    "random": (_("Looks random"), _("Their scores bear no relation to the other judges'.")),
    "contrary": (_("Contrary"), _("They tend to rank projects the opposite way to the others.")),
    "too-few-reviews": (_("Few reviews"), _("Too few to tell their habits. It is no fault.")),
}


def judges(report: Report, names: Names) -> Excerpt[dict[str, Any]]:
    """The most generous first. A large panel keeps the flagged and the most unusual."""
    notable = sorted(report["judges"], key=lambda j: (not is_flagged(j), -abs(j["leniency"])))
    shown = sorted(notable[:MOST_JUDGES], key=lambda judge: -judge["leniency"])
    reach = max((max(-j["leniency_low"], j["leniency_high"]) for j in shown), default=0)
    leniency, scale = Axis(-reach, reach), Axis(**report["model"]["scale"])
    rows = [
        {
            **judge,
            "name": names.judge(judge["id"]),
            "flags": [_flag(key) for key in judge["flags"]],
            "leniency_bar": leniency.bar(
                judge["leniency_low"], judge["leniency"], judge["leniency_high"], tick=0
            ),
            "range_bar": scale.bar(judge["lowest"], judge["mean"], judge["highest"]),
        }
        for judge in shown
    ]
    return Excerpt(rows, len(report["judges"]))


def flags_raised(report: Report) -> list[dict[str, Any]]:
    raised = {key for judge in report["judges"] for key in judge["flags"]}
    return [_flag(key) for key in FLAGS if key in raised]


def is_flagged(judge: JudgeRow) -> bool:
    return any(_flag(key)["is_concern"] for key in judge["flags"])


def _flag(key: str) -> dict[str, Any]:
    label, meaning = FLAGS[key]
    return {"label": label, "meaning": meaning, "is_concern": key != "too-few-reviews"}
