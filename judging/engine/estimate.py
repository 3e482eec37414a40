"""What every method returns: a mixture of normal posteriors, and draws from it."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Floats
from .bounds import adjust_for_bounds, noise_share
from .report import Id
from .scores import Scores
from .solver import Effects, Solution, least_squares
from .variances import Node, average_variances


@dataclass(frozen=True)
class Draws:
    """Plausible truths, one per column."""

    scores: Floats  # A row per project
    leniency: Floats  # A row per judge


@dataclass(frozen=True)
class Estimate:
    """A fitted method. Its solutions are in standard units, its properties in the rubric's."""

    table: Scores
    mixture: list[Node]  # Only `joint` has more than one node
    central: Solution  # At the chosen, or most probable, penalties
    stretch: Floats | None = None  # Each judge's range against the typical one, if corrected
    fallback_judges: list[Id] = field(default_factory=list)
    on_edge: bool = False
    converged: bool = True
    scale: tuple[float, float] | None = None  # Its ends, if the draws allow for them

    @cached_property
    def effects(self) -> Effects:
        """The published effects: sparse least squares at each node, averaged."""
        solver, weights = self.central.solver, np.array([node.weight for node in self.mixture])
        penalties = [node.solution.penalties for node in self.mixture]
        fits = least_squares(solver.groupings, solver.y, penalties)
        return {name: columns @ weights for name, columns in fits.items()}

    @property
    def mu(self) -> float:
        return self.table.centre + self.table.unit * float(self.effects["mean"][0])

    @cached_property
    def scores(self) -> Floats:
        return self.table.centre + self.quality(self.effects)

    @cached_property
    def leniency(self) -> Floats:
        return self.table.unit * self.effects.get("judge", np.zeros(self.table.judges.size))

    @property
    def review_units(self) -> Floats:
        """What one standard unit is worth in each review as its judge gave it."""
        stretch = np.ones(self.table.judges.size) if self.stretch is None else self.stretch
        return self.table.unit * stretch[self.table.judges.codes]

    @property
    def rescaled(self) -> Floats:
        """Each review as the solver saw it."""
        return self.table.centre + self.table.unit * self.central.solver.y

    @property
    def corrected(self) -> Floats:
        """Each review as an average judge would have given it."""
        return self.rescaled - self.leniency[self.table.judges.codes]

    def quality(self, effects: Effects) -> Floats:
        """Return how far these effects put each project above the mean review."""
        total = effects["project"] + effects["mean"]
        if "track" in effects:
            total += effects["track"][self.table.project_tracks]
        total *= self.table.unit
        return total

    def draw(self, count: int, rng: np.random.Generator) -> Draws:
        """Draw from the posterior, in mirrored pairs: half the work, and less sampling error."""
        pairs = (count + 1) // 2
        scores = np.empty((self.table.projects.size, 2, pairs))
        leniency = np.zeros((self.table.judges.size, 2, pairs))
        ends = np.rint(np.cumsum([node.weight for node in self.mixture]) * pairs).astype(int)
        for node, start, end in zip(self.mixture, [0, *ends], ends, strict=False):
            if start == end:
                continue
            noise, solution = node.noise, node.solution
            sd = np.sqrt(noise.sum_of_squares / rng.chisquare(noise.freedom, end - start))
            errors = solution.errors(end - start, rng)
            centre = self.table.centre + self.quality(solution.effects)
            _mirror(centre, self.quality(errors) * sd, scores[:, :, start:end])
            if "judge" in errors:
                centre = self.table.unit * solution.effects["judge"]
                _mirror(centre, errors["judge"] * (self.table.unit * sd), leniency[:, :, start:end])
        draws = Draws(scores.reshape(-1, 2 * pairs), leniency.reshape(-1, 2 * pairs))
        if self.scale is not None:
            adjust_for_bounds(
                draws.scores, self.scores, self.table.projects.counts, self.scale, self._review_sd
            )
        return draws

    def noise_share(self, at: Floats) -> float:
        if self.scale is None or not at.size:
            return 1.0
        counts = self.table.projects.counts
        return noise_share(at, self.scores, counts, self.scale, self._review_sd)

    @property
    def _review_sd(self) -> float:
        variances = average_variances(self.mixture, self.table.unit)
        return math.sqrt(variances["judge"] + variances["noise"])


def _mirror(centre: Floats, errors: Floats, out: Floats) -> None:
    np.add(centre[:, None], errors, out=out[:, 0])
    np.subtract(centre[:, None], errors, out=out[:, 1])
