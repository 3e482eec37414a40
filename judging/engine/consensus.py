"""What the other judges made of each reviewed project: the yardstick for one judge's habits."""

from dataclasses import dataclass

from .arrays import Floats
from .solver import Solution
from .variances import Noise


@dataclass(frozen=True)
class Consensus:
    """In standard units, with one entry per review."""

    quality: Floats  # The project's quality, going by its other reviews and its track
    doubt: Floats  # The variance of the true quality around that
    noise: float  # The variance of a review around the true quality

    @classmethod
    def of(cls, solution: Solution) -> "Consensus":
        groupings = solution.solver.groupings
        projects = groupings["project"]
        own = solution.residuals + solution.effects["project"][projects.codes]
        evidence = projects.counts[projects.codes] - 1 + solution.penalties["project"]
        quality = (projects.sum(own)[projects.codes] - own) / evidence
        if "track" in groupings:
            quality += solution.effects["track"][groupings["track"].codes]
        noise = Noise.of(solution).variance
        return cls(quality, noise / evidence, noise)
