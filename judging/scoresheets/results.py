"""A ranked sheet in each form that can be taken away: JSON, CSV and a page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from evenhand.core.tabular.findings import abridged
from evenhand.core.tabular.writer import BYTE_ORDER_MARK, csv_lines
from judging.engine import (
    StandingRow,
    Tournament,
    analyse,
    analyse_comparisons,
    compare_methods,
)
from judging.engine.pairwise import AnyReport
from judging.report import MethodComparison, ResultsTable, evidence, method_comparison, standings
from judging.report.charts import Excerpt
from judging.scoresheets.options import RankOptions
from judging.scoresheets.sheet import ScoreSheet

STYLESHEETS = ("evenhand/tokens.css", "judging/report.css")
CSV_COLUMNS = list(dict.fromkeys(["rank", "id", "title", *StandingRow.__annotations__]))
MAX_PROJECTS = 500
MAX_TRACKS = 30
MAX_PER_TRACK = 20
# Comparing fits every method, which beyond this would double a wait of several seconds.
MAX_REVIEWS_COMPARED = 10_000


@dataclass(frozen=True)
class SheetResults:
    sheet: ScoreSheet
    filename: str
    options: RankOptions = field(default_factory=RankOptions)

    @cached_property
    def report(self) -> AnyReport:
        if isinstance(self.sheet.panel, Tournament):
            return analyse_comparisons(self.sheet.panel, **self._settings)
        return analyse(self.sheet.panel, method=self.options.method, **self._settings)

    @property
    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self.options, name) for name in ("duplicates", "top", "seed")}

    def rows(self) -> list[dict[str, Any]]:
        title = self.sheet.names.project
        return [{"title": title(row["id"]), **row} for row in self.report["projects"]]

    def as_json(self) -> str:
        notes = {"reading": self.sheet.reading, "warnings": self.sheet.warnings}
        return json.dumps({**self.report, "projects": self.rows(), **notes}, allow_nan=False) + "\n"

    def as_csv(self) -> str:
        rows = ([row[column] for column in CSV_COLUMNS] for row in self.rows())
        text = "".join(csv_lines(CSV_COLUMNS, rows))
        return text if text.isascii() else BYTE_ORDER_MARK + text

    def as_html(self, context: dict[str, Any] | None = None) -> str:
        """Return the report as one file that needs no network and no portal."""
        css = (Path(str(finders.find(name))).read_text("utf-8") for name in STYLESHEETS)
        context = (context or self.context()) | {"css": "\n".join(css)}
        return render_to_string("judging/report/standalone.html", context)

    def context(self) -> dict[str, Any]:
        """Return the context of judging/report/sheet.html."""
        names = self.sheet.names
        overall = standings(self.report, names)
        return {
            "name": self.sheet.name or self.filename,
            "reading": self.sheet.reading,
            "warnings": abridged(self.sheet.warnings),
            "model": self.report["model"],
            "standings": overall,
            "leaders": _leaders(overall, MAX_PROJECTS),
            "tracks": Excerpt(list(self._tracks()), len(self.report["tracks"])),
            "diagnostics": evidence(self.report, names),
            "comparison": self._comparison(),
        }

    def _comparison(self) -> MethodComparison | None:
        panel = self.sheet.panel
        if isinstance(panel, Tournament) or len(panel.reviews) > MAX_REVIEWS_COMPARED:
            return None
        compared = compare_methods(panel, **self._settings)
        return method_comparison(compared, self.sheet.names)

    def _tracks(self) -> Iterator[dict[str, Any]]:
        if len(self.report["tracks"]) < 2:
            return
        for track in list(self.report["tracks"])[:MAX_TRACKS]:
            within = standings(self.report, self.sheet.names, track=track)
            yield {
                "name": self.sheet.names.track(track),
                "headline": within.headline,
                "leaders": _leaders(within, MAX_PER_TRACK),
            }


def _leaders(table: ResultsTable, limit: int) -> Excerpt[dict[str, Any]]:
    return Excerpt(table.rows[:limit], len(table.rows))
