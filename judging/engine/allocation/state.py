"""The posterior, the prizes and the rules, indexed by one list of projects."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, compress

import numpy as np

from ..arrays import Floats, Ints, Mask, blocks
from ..ranking import Ranking
from .contests import Contest, require_distinct
from .review_value import Beliefs, IndexedContest
from .rules import Roster, Rules, positions, require_at_least

BASELINE = 2  # The fewest reviews that rank a project, unless there is only one judge

_LEAST_VARIANCE = 1e-12


class JudgingState:
    """Qualities are in the ranking's standard units, and projects in the roster's order."""

    def __init__(
        self, ranking: Ranking, contests: Sequence[Contest], rules: Rules | None, seed: int
    ) -> None:
        require_at_least(0, seed=seed)
        require_distinct(contests)
        self.rng = np.random.default_rng(seed)
        self.roster = Roster(_with_finished(rules or _open_rules(ranking, contests), ranking))
        projects, ranked = self.roster.projects, set(ranking.ranked)
        # A project without reviews has no code, and -1 picks the value appended for it.
        codes = np.array([ranking.codes.get(project, -1) for project in projects], dtype=np.intp)
        finished = np.append(ranking.table.projects.counts, 0)[codes]
        self.under_way: Ints = np.maximum(self.roster.coverage - finished, 0)
        self.ranked: Mask = np.array([project in ranked for project in projects], dtype=bool)

        # Unranked despite enough reviews means set aside, as a duplicate is.
        field = list(compress(projects, self.ranked | (finished < ranking.minimum_reviews)))
        self.races = [
            IndexedContest(positions(projects, c.among(field)), c.places) for c in contests
        ]
        entered = np.zeros(len(projects), dtype=bool)
        for race in self.races:
            entered[race.entrants] = True
        minimum = BASELINE if len(self.roster.judges) != 1 else 1
        # The reviews that each entrant needs, beyond those under way, before it can win.
        self.owed: Ints = np.maximum(minimum - finished - self.under_way, 0) * entered
        self.truths, self.beliefs = _posterior(ranking, codes, self.rng)
        self._ranking, self._codes = ranking, codes

    def noise_of_contenders(self) -> float:
        """Return the noise in reviews of likely winners, which is less if they crowd the top."""
        if (estimate := self._ranking.estimate) is None:
            return self.beliefs.noise
        draws, levels = self._ranking.draws.scores[:, :200], [np.empty(0)]
        for entrants, places in self.races:
            reviewed = draws[self._codes[entrants][self._codes[entrants] >= 0]]
            levels.append(np.sort(reviewed, axis=0)[-2 * places :].ravel())
        return self.beliefs.noise * estimate.noise_share(np.concatenate(levels))

    @cached_property
    def room(self) -> Ints:
        """How many more judges could review each project."""
        room: Ints = (self.roster.allowed & (self.roster.spare > 0)).sum(axis=1)
        return room


def _open_rules(ranking: Ranking, contests: Sequence[Contest]) -> Rules:
    """Return rules that let any judge review any project that the ranking or a prize names."""
    named = (contest.entrants for contest in contests if contest.entrants is not None)
    projects = chain(ranking.ranked, ranking.unranked, *named)
    return Rules(dict.fromkeys(projects, 0), {0: ranking.table.judge_ids})


def _with_finished(rules: Rules, ranking: Ranking) -> Rules:
    table = ranking.table
    finished = zip(table.judges.codes.tolist(), table.projects.codes.tolist(), strict=True)
    pairs = [(table.judge_ids[judge], table.project_ids[project]) for judge, project in finished]
    return replace(rules, held=[*rules.held, *pairs])


def _posterior(ranking: Ranking, codes: Ints, rng: np.random.Generator) -> tuple[Floats, Beliefs]:
    """Return draws of each project's quality, a column each, and their normal summary.

    A project without reviews is drawn from the same field as those that have them.
    """
    table, draws = ranking.table, ranking.draws.scores
    seen = codes >= 0
    centre, spread = np.zeros(1), np.ones(1)
    if len(draws) > 2:
        centre = table.standardise(draws.mean(axis=0))
        spread = np.sqrt(_variances(draws.T)) / table.unit
    truths = np.zeros((len(codes), draws.shape[1]))
    for block in blocks(*truths.shape):
        truths[block][seen[block]] = table.standardise(draws[codes[block][seen[block]]])
    truths[~seen] = rng.normal(centre, spread, truths[~seen].shape)
    truths -= centre  # An error that every project shares moves no project past another.
    mean = np.append(table.standardise(ranking.scores) - centre.mean(), 0)[codes]
    return truths, Beliefs(mean, np.maximum(_variances(truths), _LEAST_VARIANCE), _noise(ranking))


def _variances(rows: Floats) -> Floats:
    """Return each row's variance, without a second copy of them all."""
    return np.concatenate([np.empty(0), *(rows[b].var(axis=1) for b in blocks(*rows.shape))])


def _noise(ranking: Ranking) -> float:
    """Return a new review's variance: the noise, and the doubt about its judge's leniency."""
    if ranking.estimate is None:
        return 1.0
    noise = sum(node.weight * node.noise.variance for node in ranking.estimate.mixture)
    leniency = ranking.draws.leniency / ranking.table.unit
    return noise + float((leniency - leniency.mean(axis=0)).var(axis=1).mean())
