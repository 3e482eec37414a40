"""Decides how much of a published ranking a viewer sees. Pages, API, CSV and widget ask here."""

from collections.abc import Sequence
from typing import Any

from events.access import Access
from events.models import Event, Prize
from judging import report
from judging.engine import StandingRow
from judging.models import RankingRun
from judging.selectors import runs

Detail = Event.ResultsDetail


def public_table(
    access: Access, run: RankingRun, track_id: str | None = None
) -> report.ResultsTable:
    """Return the run's table, or one track's, as far down as the viewer may see it."""
    detail = access.results_detail
    if detail == Detail.ALL:
        return runs.standings(access, run, track_id, public=True)
    if detail == Detail.LEADERS:
        limit = _leaders(access, run, track_id)
        return runs.standings(access, run, track_id, public=True, limit=limit)
    return runs.standings(access, run, track_id, public=True, limit=0)


def public_tracks(access: Access, run: RankingRun) -> list[str]:
    """Return the ids of the tracks whose own tables the viewer may see."""
    ranked = runs.documents(run).report["tracks"]
    return [] if access.results_detail == Detail.WINNERS else list(ranked)


def _leaders(access: Access, run: RankingRun, track_id: str | None) -> int:
    """Count the rows down to the last one that had a real chance of a prize."""
    result: Any = runs.documents(run).report
    overall = _contenders(result["projects"], result["model"]["top"])
    if track_id is None:
        return overall
    prizes = run.round.decided_prizes().filter(kind=Prize.Kind.TRACK, track__external_id=track_id)
    leading = sum(row["track"] == track_id for row in result["projects"][:overall])
    rows = result["tracks"].get(track_id, [])
    return max(leading, _contenders(rows, sum(prize.places for prize in prizes)))


def _contenders(rows: Sequence[StandingRow], places: int) -> int:
    """Count down to the last row that is in the places, or whose rank range reaches them."""
    near = (r["rank"] for r in rows if r["rank"] and min(r["rank"], r["rank_low"] or 0) <= places)
    return max(near, default=0)
