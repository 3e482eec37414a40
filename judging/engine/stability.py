"""Tests of the podium against losing a judge, and against other weights and penalties.

A small panel is ranked afresh for every change. A large one, where no single change can move
the variances, keeps its penalties and its judges' rescaling, and adds each change's effect to
the scores. A very large one leaves out only the judges of projects near the podium.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from .arrays import Floats, Mask
from .estimate import Estimate
from .methods import Method
from .panel import Rubric
from .ranking import Ranking
from .ranks import best_first
from .report import Podium, Repenalised, Reweighted, Stability, WithoutJudge
from .scores import Scores
from .solver import Effects
from .solver.iterative import IterativeSolver

WEIGHT_FACTORS = (0.5, 2.0)
PENALTY_FACTORS = (0.25, 4.0)

_MOST_REFITTED = 50_000  # Judges times reviews
_MOST_DOWNDATED = 500  # Reviews by one judge: the update's cost grows with their cube.
_JUDGES_BELOW_THE_LINE = 25


def stability(
    ranking: Ranking, method: Method, rubric: Rubric, marks: Floats, top: int
) -> Stability:
    """Test the podium against each change. `marks` has a row for each review of the ranking."""
    podium = [str(id_) for id_ in ranking.ranked[:top]]
    refit = ranking.table.judges.size * len(ranking.table) <= _MOST_REFITTED
    without: list[WithoutJudge] = []
    weights: list[Reweighted] = []
    penalties: list[Repenalised] = []
    if podium and ranking.estimate:
        trials = _Trials(ranking, ranking.estimate, method, podium, refit)
        without = list(trials.without_each_judge())
        weights = list(trials.reweighted(rubric, marks))
        penalties = list(trials.repenalised())
    return Stability(
        podium=podium,
        judges_checked=len(without),
        without_judge=[trial for trial in without if trial["podium"] != podium],
        weights=weights,
        penalties=penalties,
        survives_judges=_survives(without),
        survives_weights=_survives(weights),
        survives_penalties=_survives(penalties),
        refitted=refit,
    )


def _survives(trials: Sequence[Podium]) -> bool:
    return not any(trial["left"] for trial in trials)


class _Trials:
    def __init__(
        self, ranking: Ranking, estimate: Estimate, method: Method, podium: list[str], refit: bool
    ) -> None:
        self.estimate, self.method, self.podium, self.refit = estimate, method, podium, refit
        self.table, self.central = estimate.table, estimate.central
        self.ranked = np.zeros(self.table.projects.size, dtype=bool)
        self.ranked[[ranking.codes[id_] for id_ in ranking.ranked]] = True

    def without_each_judge(self) -> Iterator[WithoutJudge]:
        table = self.table
        if table.judges.size < 2:
            return
        for judge in self._judges_to_check():
            reviews = table.judges.members[judge]
            if self.refit or len(reviews) > _MOST_DOWNDATED:
                scores = self._refitted(table.select(table.judges.codes != judge))
            else:
                scores = self._moved_by(self.central.change_without(reviews))
            # One review keeps a project in: the question is the scores, not the minimum.
            lost = np.bincount(table.projects.codes[reviews], minlength=table.projects.size)
            outcome = self._outcome(scores, self.ranked & (table.projects.counts > lost))
            yield WithoutJudge(**outcome, judge=str(table.judge_ids[judge]))

    def reweighted(self, rubric: Rubric, marks: Floats) -> Iterator[Reweighted]:
        weighted = np.flatnonzero(rubric.weights)
        if len(weighted) < 2:
            return
        for criterion in weighted:
            for factor in WEIGHT_FACTORS:
                weights = rubric.weights.copy()
                weights[criterion] *= factor
                outcome = self._outcome(self._rescore(rubric.scores(marks, weights)), self.ranked)
                yield Reweighted(**outcome, criterion=rubric.criteria[criterion].key, factor=factor)

    def repenalised(self) -> Iterator[Repenalised]:
        penalties = self.central.penalties
        if "judge" not in penalties:  # Plain means have none.
            return
        for name in ("project", "judge"):
            for factor in PENALTY_FACTORS:
                changed = self.central.solver.solve({**penalties, name: penalties[name] * factor})
                change = {
                    key: changed.effects[key] - was for key, was in self.central.effects.items()
                }
                outcome = self._outcome(self._moved_by(change), self.ranked)
                yield Repenalised(**outcome, penalty=name, factor=factor)

    def _judges_to_check(self) -> Iterable[int]:
        """Return all judges, or where each takes a solve, those whose projects come highest."""
        table, central = self.table, self.central
        if not isinstance(central.solver, IterativeSolver):
            return range(table.judges.size)
        project = table.projects.codes
        # A project may also rise to the podium by losing its worst review.
        others = table.projects.counts[project] - 1 + central.penalties["project"]
        reach = (
            self.estimate.scores[project] + table.unit * np.maximum(-central.residuals, 0) / others
        )
        highest = np.full(table.judges.size, -np.inf)
        np.maximum.at(highest, table.judges.codes, np.where(self.ranked[project], reach, -np.inf))
        line = np.sort(self.estimate.scores[self.ranked])[-len(self.podium)]
        count = np.count_nonzero(highest >= line) + _JUDGES_BELOW_THE_LINE
        return sorted(np.argsort(-highest)[:count].tolist())

    def _rescore(self, values: Floats) -> Floats:
        if self.refit:
            return self._refitted(replace(self.table, values=values))
        shift = (values - self.table.values) / self.estimate.review_units
        return self._moved_by(self.central.change_with(shift))

    def _refitted(self, table: Scores) -> Floats:
        """Return the method's scores from the solutions that it has already, to save a solve."""
        estimate = self.method(table)
        shares = [
            node.weight * estimate.quality(node.solution.effects) for node in estimate.mixture
        ]
        return np.asarray(table.centre + sum(shares))

    def _moved_by(self, change: Effects) -> Floats:
        return self.estimate.scores + self.estimate.quality(change)

    def _outcome(self, scores: Floats, eligible: Mask) -> Podium:
        table, before = self.table, self.podium
        codes = np.flatnonzero(eligible)
        if len(codes) > len(before):  # Sort only those at or near the prize line.
            line = np.partition(scores[codes], -len(before))[-len(before)]
            codes = codes[scores[codes] >= line - 1e-6 * table.unit]
        order = best_first(scores[codes] - table.centre, table.unit)[: len(before)]
        after = [str(table.project_ids[code]) for code in codes[order]]
        return Podium(
            podium=after,
            entered=[id_ for id_ in after if id_ not in before],
            left=[id_ for id_ in before if id_ not in after],
            same_winner=after[:1] == before[:1],
        )
