"""What an organizer learns from a pairwise run. It names judges: never show it in public."""

from dataclasses import dataclass
from typing import Any, cast

from judging.engine import ComparisonReport, Report
from judging.engine.pairwise import AnyReport, is_of_comparisons
from judging.engine.pairwise.report import ComparisonModel
from judging.report.charts import Excerpt
from judging.report.diagnostics import (
    MOST_EXAMPLES,
    MOST_LISTED,
    Diagnostics,
    Table,
    diagnostics,
    head_to_head,
)
from judging.report.judges import FLAGS, MOST_JUDGES
from judging.report.names import Names


@dataclass(frozen=True)
class ComparisonDiagnostics:
    model: ComparisonModel
    head_to_head: list[dict[str, Any]]
    judges: Table  # The least reliable first
    flagged: int
    components: Table
    never_compared: int


def comparison_diagnostics(report: ComparisonReport, names: Names) -> ComparisonDiagnostics:
    judges = sorted(report["judges"], key=lambda j: (not j["flags"], j["reliability"]))
    judge_rows = [
        {**judge, "name": names.judge(judge["id"]), "flags": [FLAGS[f][0] for f in judge["flags"]]}
        for judge in judges[:MOST_JUDGES]
    ]
    islands = [
        {
            "projects": len(island["projects"]),
            "judges": len(island["judges"]),
            "examples": [names.project(key) for key in island["projects"][:MOST_EXAMPLES]],
        }
        for island in report["components"][:MOST_LISTED]
    ]
    return ComparisonDiagnostics(
        model=report["model"],
        head_to_head=head_to_head(report["pairwise"], names),
        judges=Excerpt(judge_rows, len(judges)),
        flagged=sum(bool(judge["flags"]) for judge in judges),
        components=Excerpt(islands, len(report["components"])),
        never_compared=sum(not row["reviews"] for row in report["projects"]),
    )


def evidence(report: AnyReport, names: Names) -> Diagnostics | ComparisonDiagnostics:
    if is_of_comparisons(report):
        return comparison_diagnostics(report, names)
    return diagnostics(cast(Report, report), names)
