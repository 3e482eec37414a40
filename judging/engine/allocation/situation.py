"""Where judging stands: the posterior, the prizes and the rules, over one list of projects."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..ranking import Ranking
from .contests import Contest, require_distinct
from .rules import Roster, Rules, positions, require_at_least
from .worth import Beliefs, Race

_LEAST_VARIANCE = 1e-12


class Situation:
    """Qualities are in the ranking's standard units, and projects in the roster's order."""

    def __init__(
        self, ranking: Ranking, contests: Sequence[Contest], rules: Rules | None, seed: int
    ) -> None:
        require_at_least(0, seed=seed)
        require_distinct(contests)
        self.rng = np.random.default_rng(seed)
        self.roster = roster = Roster(_with_finished_work(ranking, rules))
        table = ranking.table
        codes = np.array([ranking.codes.get(p, -1) for p in roster.projects], dtype=np.intp)
        seen = codes >= 0
        finished = np.append(table.projects.counts, 0)[codes]
        self.under_way: Ints = np.maximum(roster.coverage - finished, 0)

        # Unranked despite enough reviews means set aside, as a duplicate is.
        ranked = np.zeros(len(codes), dtype=bool)
        ranked[positions(roster.projects, (p for p in ranking.ranked if p in roster.projects))] = 1
        running = ranked | (finished < ranking.minimum_reviews)
        field = [project for project, code in roster.projects.items() if running[code]]
        self.races = [Race(positions(roster.projects, c.among(field)), c.places) for c in contests]
        entered = np.zeros(len(codes), dtype=bool)
        for race in self.races:
            entered[race.entrants] = True
        # The reviews that each entrant still needs before it can be ranked, and so win.
        minimum = 1 if len(roster.judges) == 1 else 2
        self.owed: Ints = np.maximum(minimum - finished - self.under_way, 0) * entered

        known = table.standardise(ranking.draws.scores)
        spread, centre = _field(known)
        self.truths: Floats = np.empty((len(codes), known.shape[1]))  # A column per draw
        self.truths[seen] = known[codes[seen]]
        self.truths[~seen] = self.rng.normal(centre, spread, self.truths[~seen].shape)
        mean = np.append(table.standardise(ranking.scores), centre.mean())[codes]
        # An error that every project shares moves no project past another.
        variance = (self.truths - centre * (len(known) > 2)).var(axis=1)
        self.beliefs = Beliefs(mean, np.maximum(variance, _LEAST_VARIANCE), _noise(ranking))


def _with_finished_work(ranking: Ranking, rules: Rules | None) -> Rules:
    """The rules, also holding the ranking's reviews. By default anyone may review anything."""
    table = ranking.table
    if rules is None:
        rules = Rules(dict.fromkeys([*ranking.ranked, *ranking.unranked], 0), {0: table.judge_ids})
    finished = zip(table.judges.codes.tolist(), table.projects.codes.tolist(), strict=True)
    pairs = [(table.judge_ids[judge], table.project_ids[project]) for judge, project in finished]
    return replace(rules, held=[*rules.held, *pairs])


def _field(truths: Floats) -> tuple[Floats, Floats]:
    """In each draw, the spread and the mean of quality: all that is known of an unseen project."""
    if len(truths) < 2:
        return np.ones(truths.shape[1]), np.zeros(truths.shape[1])
    return truths.std(axis=0, ddof=1), truths.mean(axis=0)


def _noise(ranking: Ranking) -> float:
    if ranking.estimate is None:
        return 1.0
    noise = sum(node.weight * node.noise.variance for node in ranking.estimate.mixture)
    leniency = ranking.draws.leniency / ranking.table.unit
    return noise + float((leniency - leniency.mean(axis=0)).var(axis=1).mean())
