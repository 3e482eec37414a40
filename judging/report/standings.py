"""Builds the results table. It names no judge, and its public form gives no mark away."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast, overload

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from judging.engine import Report, StandingRow
from judging.engine.pairwise import AnyReport, is_of_comparisons
from judging.engine.report import Explanation
from judging.report.charts import Axis
from judging.report.figures import signed
from judging.report.headline import headline, nameless_headline
from judging.report.names import Names

# Named one by one, so that whatever the engine adds to a project's row stays private.
PUBLIC_FIELDS = tuple(StandingRow.__annotations__)
TOO_SMALL_TO_SHOW = 0.005
# From any of these, one of two judges could work out what the other gave.
FROM_MARKS = ("raw", "score", "score_low", "score_high", "movement")


class Rows(Sequence[dict[str, Any]]):
    """A table's rows, worded when asked for, so a page costs the same in any size of event."""

    # With fewer judgments, a row shows no raw mean: to anybody, and to the public.
    FEWEST, FEWEST_IN_PUBLIC = 2, 3

    def __init__(
        self, report: AnyReport, names: Names, track: str | None, public: bool, limit: int | None
    ) -> None:
        self._report, self._names, self._track, self._public = report, names, track, public
        self._rows = _scope(report, track)[:limit]

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[dict[str, Any]]: ...
    def __getitem__(self, index: int | slice) -> dict[str, Any] | list[dict[str, Any]]:
        if isinstance(index, slice):
            return [self._present(row) for row in self._rows[index]]
        return self._present(self._rows[index])

    @cached_property
    def _axis(self) -> Axis:
        return Axis.around(
            value
            for row in self._rows
            if self._shows_score(row)
            for value in (row["score_low"], row["score_high"], self._tick(row))
        )

    @cached_property
    def _explanations(self) -> dict[str | int, Explanation | None]:
        return {row["id"]: row["explanation"] for row in cast(Report, self._report)["projects"]}

    def _present(self, row: StandingRow) -> dict[str, Any]:
        shown: dict[str, Any] = {field: row.get(field) for field in PUBLIC_FIELDS}
        shown |= {"raw": self._raw(row), "bar": None}
        low, score, high = row["score_low"], row["score"], row["score_high"]
        if not self._shows_score(row):
            shown |= dict.fromkeys(FROM_MARKS)
        elif low is not None and score is not None and high is not None:
            shown["bar"] = self._axis.bar(low, score, high, tick=self._tick(row))
        shows_track = self._track is None and len(self._report["tracks"]) > 1
        return shown | {
            "title": self._names.project(row["id"]),
            "track_name": self._names.track(row["track"]) if shows_track and row["track"] else "",
            "in_top": bool(row["rank"] and row["rank"] <= self._report["model"]["top"]),
            "reason": _("Not ranked: it repeats an earlier entry.")
            if row["unranked"] == "duplicate"
            else self._reason(row),
        }

    def _hides_marks(self, row: StandingRow) -> bool:
        return row["reviews"] < (self.FEWEST_IN_PUBLIC if self._public else self.FEWEST)

    def _shows_score(self, row: StandingRow) -> bool:
        return not self._hides_marks(row) or bool(row["rank"] and not self._public)

    def _raw(self, row: StandingRow) -> float | None:
        return None if self._hides_marks(row) else row["raw"]

    def _tick(self, row: StandingRow) -> float | None:
        return self._raw(row)

    def _reason(self, row: StandingRow) -> str:
        explanation = self._explanations[row["id"]]
        if row["unranked"] or explanation is None:
            return _("Not ranked: it has {count} of the {minimum} reviews needed.").format(
                count=row["reviews"], minimum=self._report["model"]["counts"]["minimum_reviews"]
            )
        reviews = ngettext("{count} review", "{count} reviews", row["reviews"])
        if not self._shows_score(row):
            changes = _("too few to show a score without giving a judge's marks away")
        else:
            changes = _changes(explanation) if row["reviews"] > 1 else _("from a single judge")
        return _("{reviews}: {changes}.").format(
            reviews=reviews.format(count=row["reviews"]), changes=changes
        )


class ComparisonRows(Rows):
    # One judge's visit makes two comparisons, and the team knows who came.
    FEWEST, FEWEST_IN_PUBLIC = 3, 5

    def _shows_score(self, row: StandingRow) -> bool:
        """A strength also depends on whom it met, so it gives no choice away."""
        return row["reviews"] > 1 or bool(row["rank"])

    def _tick(self, row: StandingRow) -> None:
        """A share of wins is not on the scale of strengths."""

    def _reason(self, row: StandingRow) -> str:
        if row["unranked"]:
            return _("Not ranked: it was never compared.")
        count = row["reviews"]
        return ngettext("{count} comparison.", "{count} comparisons.", count).format(count=count)


@dataclass(frozen=True)
class ResultsTable:
    headline: str
    rows: Rows
    pairwise: bool
    is_public: bool
    out_of: float | None  # The best score, unless scores are plain means.


def standings(
    report: AnyReport,
    names: Names,
    *,
    track: str | None = None,
    public: bool = False,
    limit: int | None = None,
) -> ResultsTable:
    """Return the table of the whole field, or of one track ranked within itself.

    A `public` one is safe to show to the judges. `limit` keeps only so many rows from the top.
    """
    pairwise, scope = is_of_comparisons(report), _scope(report, track)
    top = report["model"]["top"]
    sentences = [nameless_headline(scope) if limit == 0 else headline(scope, top, names)]
    if track is None and len(report["components"]) > 1:
        caution = (
            _("{count} sets of projects never met, so ranks across them are less certain.")
            if pairwise
            else _("{count} sets of projects share no judge, so comparing them is less certain.")
        )
        sentences.append(caution.format(count=len(report["components"])))
    rows = (ComparisonRows if pairwise else Rows)(report, names, track, public, limit)
    out_of = cast(Report, report)["model"].get("out_of")
    return ResultsTable(" ".join(sentences), rows, pairwise, public, out_of)


def _scope(report: AnyReport, track: str | None) -> Sequence[StandingRow]:
    return report["projects"] if track is None else report["tracks"].get(track, [])


def _changes(explanation: Explanation) -> str:
    judges, pull = sum(term["effect"] for term in explanation["judges"]), explanation["shrinkage"]
    changes = [
        wording.format(by=signed(change))
        for change, wording in [
            (judges, _("{by} for strict judges") if judges > 0 else _("{by} for generous judges")),
            (pull, _("{by} to allow for luck")),
        ]
        if abs(change) >= TOO_SMALL_TO_SHOW
    ]
    return ", ".join(changes) or _("their average stands")
