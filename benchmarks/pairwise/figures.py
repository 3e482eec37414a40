"""Each table of docs/pairwise.md, as a header followed by its rows."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import choix
import numpy as np
from scipy.special import expit
from scipy.stats import spearmanr

from benchmarks.allocation.outcomes import Mean
from benchmarks.engine.calibration import Bin, Calibration, calibration_of
from benchmarks.engine.figures import Table
from benchmarks.engine.speed import measure
from judging.engine import Duel, Tournament, analyse_comparisons
from judging.engine.allocation import Contest
from judging.engine.pairwise import guide_for
from judging.report.headline import LIKELY

from .simulation import Expo

SEED = 2024  # No setting was chosen on the events of this seed.
EVENTS, FEWER_EVENTS, VOTES, DRAWS = 300, 40, 700, 1000
TIE_BREAKS, TIE_BREAK_VOTES = 1000, 30
ODDS_BINS = [0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01]


@dataclass(frozen=True)
class Study:
    regret: Mean
    correlation: float  # Spearman's, over all projects
    calibration: Calibration

    @property
    def coverage(self) -> tuple[str, str]:
        found = self.calibration
        return f"{found.rank_coverage:.1%}", f"{found.score_coverage:.1%}"


@cache
def study(expo: Expo, events: int, votes: int) -> Study:
    regrets, correlations, outcomes = [], [], []
    for floor in expo.events(events, SEED):
        ranking, truth = floor.play(votes).ranking(draws=DRAWS), floor.truth - floor.truth.mean()
        regrets.append(floor.regret(ranking))
        correlations.append(spearmanr(ranking.scores, truth).statistic)
        outcomes.append((ranking.rows(expo.places), truth, truth))
    calibration = calibration_of(outcomes, expo.places)
    return Study(Mean.of(regrets), float(np.mean(correlations)), calibration)


def regret() -> Table:
    yield "Next table", "Votes", "Events", "Regret", "Rank correlation", "Ranges", "Intervals"
    for name, expo, events, votes in [
        ("As in the product", Expo(), EVENTS, VOTES),
        ("The same, with one judge per project first", Expo(baseline=1), EVENTS, VOTES),
        ("Always the least seen", Expo(aimed=False), 100, VOTES),
        ("Always the least seen", Expo(aimed=False), 100, 2 * VOTES),
    ]:
        found = study(expo, events, votes)
        figures = f"{found.regret:.3f}", f"{found.correlation:.2f}", *found.coverage
        yield name, f"{votes:,}", events, *figures


def odds() -> Table:
    yield "Prize odds", "Projects", "Mean odds", "Truly in the top 5"
    found = study(Expo(), EVENTS, VOTES).calibration
    for low, high in pairwise(ODDS_BINS):
        some = Bin.of(found.odds, found.won, (low <= found.odds) & (found.odds < high))
        rate = f"{some.rate:.1%} ± {some.error:.1%}"
        yield f"{low:.0%} to {min(high, 1):.0%}", f"{some.forecasts:,}", f"{some.odds:.1%}", rate


def harsh() -> Table:
    yield "Scenario", "Regret", "Ranges", "Intervals", "Odds over 50%: projects, said, true"
    for name, expo in {
        "Three judges in ten are random": Expo(random_share=0.3),
        "Judges differ in sharpness and taste": Expo(sharpness_sd=0.5, impression_sd=1),
        "Heavy tails": Expo(tail_freedom=3),
        "Five unequal tracks that share no judge": Expo(tracks=5, track_sd=0.75),
        "Almost no true differences": Expo(spread=0.01),
    }.items():
        found = study(expo, FEWER_EVENTS, VOTES)
        favourites = found.calibration.odds >= 0.5
        claims = "0"
        if favourites.any():
            some = found.calibration.pooled(0.5)
            claims = f"{some.forecasts}, {some.odds:.0%}, {some.rate:.0%}"
        yield name, f"{found.regret:.2f}", *found.coverage, claims


def tie_breaks() -> Table:
    yield "Contenders' SD, in logits", "Tie-breaks decided", "Chance said", "Truly right"
    for spread in (0.4, 0.75, 1.5):
        expo = Expo(projects=6, judges=8, places=1, spread=spread, aimed=False, zones=1)
        said, right = [], []
        for floor in expo.events(TIE_BREAKS, SEED):
            ranking = floor.play(TIE_BREAK_VOTES).ranking(draws=DRAWS, tie_break=True)
            first, second = (ranking.codes[id_] for id_ in ranking.ranked[:2])
            chance = (ranking.score_draws[first] > ranking.score_draws[second]).mean()
            if chance > LIKELY:
                said.append(chance)
                right.append(floor.truth[first] > floor.truth[second])
        figures = len(said) / TIE_BREAKS, np.mean(said), np.mean(right)
        yield spread, *(f"{figure:.0%}" for figure in figures)


def speed() -> Table:
    yield "Projects", "Comparisons", "Guide", "Whole report", "choix, strengths alone"
    for projects in (100, 1000, 10_000):
        yield f"{projects:,}", f"{7 * projects:,}", *_timings(projects)


def _timings(projects: int) -> list[str]:
    rng = np.random.default_rng(SEED)
    truth, one = rng.normal(0, 1.5, projects), rng.integers(projects, size=7 * projects)
    other = (one + rng.integers(1, projects, len(one))) % projects
    won = rng.random(len(one)) < expit(truth[one] - truth[other])
    pairs = np.where(won, [one, other], [other, one]).T.tolist()
    duels = [Duel(str(n % (projects // 3)), str(a), str(b)) for n, (a, b) in enumerate(pairs)]
    tasks = [
        lambda: guide_for(Tournament(duels), [Contest("top", 5)]),
        lambda: analyse_comparisons(Tournament(duels)),
        lambda: choix.opt_pairwise(projects, pairs, alpha=0.5 / 1.5**2),
    ]
    # choix builds a dense Hessian at every step.
    seconds = [
        f"{measure(task, 1)[0] * 1000:,.0f} ms" for task in tasks[: 3 if projects <= 1000 else 2]
    ]
    return [*seconds, "Not run"][:3]


TABLES = {table.__name__: table for table in (regret, odds, harsh, tie_breaks, speed)}
