"""The full report on a round of comparisons."""

import numpy as np
import scipy

from ..analysis import ENGINE_VERSION
from ..arrays import Grouping
from ..report import Id, JudgeFlag, StandingRow
from ..rows import by_track, counts_of, head_to_head, standing_rows
from .comparisons import Comparisons
from .ranking import ComparisonRanking, fit_comparisons
from .report import METHOD, ComparingJudge, ComparisonModel, ComparisonReport, Island
from .strengths import EXACT, Strengths
from .tournament import Tournament

_RANDOM_CHANCE = 0.6  # A judge is flagged from this chance of being no better than a coin.
_CONTRARY_ODDS = 50  # How much better than a coin the reverse of the others must explain them
_NO_VIEW = 0.01  # A smaller lead, in logits, predicts nothing.


def fit_tournament(
    tournament: Tournament, *, duplicates: str = "merge", seed: int = 0, tolerance: float = EXACT
) -> ComparisonRanking:
    """Fit the ranking behind `analyse_comparisons`."""
    counted = tournament.resolved(duplicates)
    return fit_comparisons(
        [duel.judge for duel in counted.duels],
        [duel.winner for duel in counted.duels],
        [duel.loser for duel in counted.duels],
        weights=[duel.weight for duel in counted.duels],
        tracks=counted.tracks,
        seed=seed,
        tie_break=counted.tie_break,
        tolerance=tolerance,
        entries=counted.projects,
        unranked=list(counted.duplicates),
    )


def analyse_comparisons(
    tournament: Tournament, *, duplicates: str = "merge", top: int = 3, seed: int = 0
) -> ComparisonReport:
    return fit_and_analyse(tournament, duplicates, top, seed)[1]


def fit_and_analyse(
    tournament: Tournament, duplicates: str, top: int, seed: int
) -> tuple[ComparisonRanking, ComparisonReport]:
    ranking = fit_tournament(tournament, duplicates=duplicates, seed=seed)
    table, strengths = ranking.table, ranking.strengths

    def standings(among: list[Id] | None = None) -> list[StandingRow]:
        rows = ranking.rows(top, among=among)
        return standing_rows(ranking, rows, tournament.tracks, ranking.set_aside)

    tracks = by_track(map(str, table.project_ids), tournament.tracks)
    return ranking, ComparisonReport(
        model=ComparisonModel(
            engine_version=ENGINE_VERSION,
            method=METHOD,
            duplicates=duplicates,
            top=top,
            seed=seed,
            counts=counts_of(ranking, reviews=len(table), judges=table.judges.size),
            spread=strengths.spread,
            converged=strengths.converged,
            agreement=_agreement(strengths, Grouping.single(len(table)))[0],
        ),
        projects=standings(),
        tracks={track: standings(ids) for track, ids in tracks.items()},
        judges=judge_rows(strengths),
        components=components(table),
        pairwise=head_to_head(ranking),
    )


def judge_rows(strengths: Strengths) -> list[ComparingJudge]:
    judges, forecasts = strengths.table.judges, strengths.forecasts
    random = forecasts.level_chances()[0] >= _RANDOM_CHANCE
    reversed_fit = forecasts.evidence(-1) - forecasts.evidence(0)
    contrary = reversed_fit >= np.log(_CONTRARY_ODDS)
    agreement = _agreement(strengths, judges)

    def flags(judge: int) -> list[JudgeFlag]:
        return ["contrary"] if contrary[judge] else ["random"] if random[judge] else []

    return [
        ComparingJudge(
            id=str(id_),
            comparisons=int(judges.counts[judge]),
            reliability=float(strengths.reliability[judge]),
            agreement=agreement[judge],
            flags=flags(judge),
        )
        for judge, id_ in enumerate(strengths.table.judge_ids)
    ]


def components(table: Comparisons) -> list[Island]:
    """Return the sets of projects that a chain of comparisons links, largest first."""
    edges = table.winners.codes, table.losers.codes
    graph = scipy.sparse.csr_array((np.ones(len(table)), edges), shape=(table.size, table.size))
    count, labels = scipy.sparse.csgraph.connected_components(graph, directed=False)
    projects = Grouping(labels.astype(np.intp), count)
    comparisons = Grouping(projects.codes[table.winners.codes], count)
    found = [
        Island(
            projects=[str(table.project_ids[project]) for project in members],
            judges=[str(table.judge_ids[judge]) for judge in np.unique(table.judges.codes[made])],
        )
        for members, made in zip(projects.members, comparisons.members, strict=True)
        if len(made)
    ]
    return sorted(found, key=lambda island: -len(island["projects"]))


def _agreement(strengths: Strengths, groups: Grouping) -> list[float | None]:
    """Return the share of each group's choices that the other comparisons predict."""
    lead = strengths.forecasts.lead
    right, wrong = (groups.select(side * lead > _NO_VIEW).counts.tolist() for side in (1, -1))
    return [r / (r + w) if r + w else None for r, w in zip(right, wrong, strict=True)]
