"""Bradley and Terry's model (1952), with a reliability for each judge and a normal prior.

    chance that judge j prefers a to b = expit(reliability[j] * (strength[a] - strength[b]))
    strength = track + project's own effect

Newton's method finds the most probable strengths, in turn with new estimates of the reliabilities
and of the prior's spread. The posterior is taken as normal (Laplace's approximation), and moved by
the first term of its skew: a project that keeps winning may be far better, but hardly far worse.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from ..arrays import Floats, Grouping, blocks
from ..linear import conjugate_gradients
from .comparisons import Comparisons
from .reliability import Forecasts, ReliabilityPosterior, flattened

USUAL_SPREAD = 1.5  # In logits: the median of the spread's log-normal prior...
_SPREAD_DOUBT = 0.5  # ...and the SD of its logarithm.
# Projects that other evidence could not tell apart differ far less than a whole field does.
TIED_SPREAD = USUAL_SPREAD / 2
_TRACK_SPREAD = 0.4  # As a share of the projects' spread

EXACT, ROUGH = 1e-4, 0.02  # How little a last round may change: for a ranking, and to choose pairs
_MOST_ROUNDS = 300
_LONGEST_STEP = 2.0  # Newton's method can overshoot where a likelihood is nearly flat.


@dataclass(frozen=True)
class Strengths:
    table: Comparisons
    effects: Floats  # The most probable
    skew: Floats  # From there to their mean
    spread: float
    reliability: Floats  # Of each judge
    information: Floats  # What each comparison adds to the precision of its lead
    variance: Floats  # Of each project's own effect, roughly: see `_Messages`
    forecasts: Forecasts
    converged: bool

    @cached_property
    def scores(self) -> Floats:
        """In logits above the average project."""
        return self.table.strengths(self.effects)

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """Draw from the posterior in mirrored pairs, by solving perturbed normal equations."""
        table, pairs = self.table, (count + 1) // 2
        prior = _prior_precision(table, self.spread)
        # One row for all who made the same choice, so that the judges' names cannot matter.
        choices = table.winners.codes * table.size + table.losers.codes
        _, firsts, same = np.unique(choices, return_index=True, return_inverse=True)
        weights = np.sqrt(Grouping(same, len(firsts)).sum(self.information))
        rows = scipy.sparse.diags_array(weights) @ table.design[firsts]
        root = scipy.sparse.csr_array(
            scipy.sparse.vstack([rows, scipy.sparse.diags_array(np.sqrt(prior))]).T
        )
        precision = scipy.sparse.csr_array(root @ root.T)
        errors = np.empty((table.size, pairs))
        for block in blocks(pairs, len(prior)):
            noise = root @ rng.standard_normal((root.shape[1], block.stop - block.start))
            solved = conjugate_gradients(precision.__matmul__, precision.diagonal(), noise, 1e-3)
            errors[:, block] = table.strengths(solved)
        mean = table.strengths(self.effects + self.skew)[:, None]
        return np.hstack([mean + errors, mean - errors])


def fit_strengths(
    table: Comparisons,
    *,
    reliability: Floats | None = None,
    spread: float | None = None,
    usual_spread: float = USUAL_SPREAD,
    tolerance: float = EXACT,
) -> Strengths:
    """Fit the strengths, and the judges' `reliability` and the prior's `spread` unless given."""
    curvature, messages = _Curvature(table), _Messages(table)
    effects, left = np.zeros(table.design.shape[1]), np.zeros(len(table))
    trust = (
        ReliabilityPosterior.usual(table.judges.size)
        if reliability is None
        else ReliabilityPosterior.fixed(reliability)
    )
    width = spread or usual_spread
    for _ in range(_MOST_ROUNDS):
        lead = table.leads(effects)
        pull, bend, third = trust.derivatives(table, lead)
        information = _information(table, trust.mean, lead, left)
        variance, doubt = messages.update(information, width)
        forecasts = Forecasts(table, lead - pull * doubt, doubt)
        prior = _prior_precision(table, width)
        left = doubt / (1 + information * doubt)  # The variance of each lead, all told
        lean = third * left / 2
        slopes = curvature.transposed @ np.column_stack([pull, lean])
        slopes[:, 0] -= prior * effects
        step, skew = curvature.solve(bend, prior, slopes).T
        change = float(np.abs(step).max(initial=0))
        effects += step / max(change / _LONGEST_STEP, 1)

        if reliability is None:
            # Half a step, or two judges who disagree could take turns at being the trusted one.
            nudge = (forecasts.level_chances() - trust.chances) / 2
            trust = replace(trust, chances=trust.chances + nudge)
            change = max(change, np.abs(nudge).max(initial=0))
        if spread is None:
            width, before = _next_spread(effects, skew, variance, width, usual_spread), width
            change = max(change, abs(width - before))
        if converged := bool(change < tolerance):
            break
    return Strengths(
        table, effects, skew, width, trust.mean, information, variance, forecasts, converged
    )


def _information(table: Comparisons, reliability: Floats, lead: Floats, variance: Floats) -> Floats:
    """Return each comparison's Fisher information, averaged over its plausible leads."""
    level = reliability[table.judges.codes]
    slope = flattened(level, level**2 * variance)
    information: Floats = (
        table.weights
        * level
        * slope
        * scipy.special.expit(slope * lead)
        * scipy.special.expit(-slope * lead)
    )
    return information


class _Curvature:
    """Solves by the posterior's precision matrix, without forming it."""

    def __init__(self, table: Comparisons) -> None:
        self.table = table
        self.transposed = scipy.sparse.csr_array(table.design.T)
        self.squared = self.transposed.power(2)

    def solve(self, information: Floats, prior: Floats, right: Floats) -> Floats:
        def times(x: Floats) -> Floats:
            of_data = self.transposed @ (information[:, None] * self.table.leads(x))
            return np.asarray(of_data + prior[:, None] * x)

        return conjugate_gradients(times, self.squared @ information + prior, right, 0.01)


class _Messages:
    """Variances by Gaussian belief propagation, which is exact if no comparisons form a loop.

    They steer the reliabilities, the spread and the choice of pairs. Intervals come from draws.
    """

    def __init__(self, table: Comparisons) -> None:
        self.table = table
        # The variance of each comparison's two ends without it.
        self.winner = self.loser = np.zeros(len(table))

    def update(self, information: Floats, spread: float) -> tuple[Floats, Floats]:
        """Sweep once. Return each project's variance, and each lead's without its comparison."""
        to_winner = information / (1 + information * self.loser)
        to_loser = information / (1 + information * self.winner)
        precision = spread**-2 + self.table.at_both_ends(to_winner, to_loser)
        self.winner = 1 / (precision[self.table.winners.codes] - to_winner)
        self.loser = 1 / (precision[self.table.losers.codes] - to_loser)
        return 1 / precision, self.winner + self.loser


def _next_spread(
    effects: Floats, skew: Floats, variance: Floats, spread: float, usual: float
) -> float:
    """Return the next estimate of the spread, by MacKay's update.

    It balances the projects' squared effects with the number of them that the data pin down. The
    prior lets it fall far when the projects hardly differ.
    """
    pinned = (1 - variance / spread**2).sum()
    squares = (effects * (effects + 2 * skew))[: len(variance)].sum()
    slope = squares / spread**2 - pinned - np.log(spread / usual) / _SPREAD_DOUBT**2
    bend = squares / spread**2 + pinned + _SPREAD_DOUBT**-2
    return float(spread * np.exp(slope / bend))


def _prior_precision(table: Comparisons, spread: float) -> Floats:
    precisions = np.array([spread, _TRACK_SPREAD * spread]) ** -2.0
    return np.repeat(precisions, [table.size, table.track_count])
