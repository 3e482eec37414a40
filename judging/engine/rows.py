"""The report's tables of projects: standings, explanations and head-to-head chances."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from .estimate import Estimate
from .ordering import Ordering
from .ranking import Ranking
from .report import Counts, Explanation, Id, JudgeTerm, Pairwise, Row, Scale, StandingRow

PAIRWISE_LEADERS = 10


def rows_on_scale(
    ranking: Ranking, scale: Scale, top: int, among: Collection[Id] | None = None
) -> list[Row]:
    """Return rows whose intervals stop at the ends of the scale, unless the score does not."""
    rows = ranking.rows(top, among=among)
    for row in rows:
        score, low, high = row["score"], row["score_low"], row["score_high"]
        if score is not None and low is not None and high is not None:
            row["score_low"] = min(score, max(low, scale["low"]))
            row["score_high"] = max(score, min(high, scale["high"]))
    return rows


def standing_rows(
    ranking: Ordering, rows: list[Row], tracks: Mapping[str, str], copies: Collection[Id]
) -> list[StandingRow]:
    """Add what a results page shows to the rows. `copies` are unranked for being duplicates."""
    standing = [
        StandingRow(
            **row,
            track=tracks.get(str(row["id"])),
            raw_rank=None,
            movement=None,
            p_best=None,
            p_beats_next=None,
            unranked="duplicate" if row["id"] in copies else "too-few-reviews",
        )
        for row in rows
    ]
    ranked = [row for row in standing if row["rank"] is not None]
    ids = [row["id"] for row in ranked]
    chances = ranking.rank_distribution(ids).chances_in_top(1)
    raw = np.array([row["raw"] for row in ranked], dtype=float)
    raw_places = np.argsort(ranking.best_first(raw)).tolist()
    for place, row in enumerate(ranked):
        row["unranked"] = None
        row["raw_rank"] = raw_places[place] + 1
        row["movement"] = raw_places[place] - place
        row["p_best"] = chances[place]
        if place + 1 < len(ranked):
            row["p_beats_next"] = ranking.chance_to_beat(ids[place], ids[place + 1])
    return standing


def by_track(projects: Iterable[str], tracks: Mapping[str, str]) -> dict[str, list[Id]]:
    members: dict[str, list[Id]] = defaultdict(list)
    for project in projects:
        if project in tracks:
            members[tracks[project]].append(project)
    return dict(sorted(members.items()))


def counts_of(ranking: Ordering, *, reviews: int, judges: int) -> Counts:
    return Counts(
        reviews=reviews,
        judges=judges,
        projects=len(ranking.ranked) + len(ranking.unranked),
        ranked=len(ranking.ranked),
        groups=max(ranking.rank_distribution(ranking.ranked).groups, default=0),
        minimum_reviews=ranking.minimum_reviews,
    )


def explanations(estimate: Estimate) -> dict[Id, Explanation]:
    """Split each score into its raw mean, a term for each judge, and shrinkage."""
    table, projects = estimate.table, estimate.table.projects
    leniency = table.values - estimate.corrected
    effects = -leniency / projects.counts[projects.codes]
    raw = projects.mean(table.values)
    shrinkage = estimate.scores - raw - projects.sum(effects)
    terms = [
        JudgeTerm(judge=str(table.judge_ids[judge]), score=score, leniency=excess, effect=effect)
        for judge, (score, excess, effect) in zip(
            table.judges.codes.tolist(),
            np.column_stack([table.values, leniency, effects]).tolist(),
            strict=True,
        )
    ]
    return {
        table.project_ids[project]: Explanation(
            raw=float(raw[project]),
            judges=[terms[review] for review in reviews],
            shrinkage=float(shrinkage[project]),
        )
        for project, reviews in enumerate(projects.members)
    }


def head_to_head(ranking: Ordering) -> Pairwise:
    leaders = ranking.ranked[:PAIRWISE_LEADERS]
    return Pairwise(
        projects=[str(id_) for id_ in leaders],
        chances=[
            [None if rival == id_ else ranking.chance_to_beat(id_, rival) for rival in leaders]
            for id_ in leaders
        ],
    )
