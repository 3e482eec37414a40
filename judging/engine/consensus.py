"""What the other judges made of each reviewed project: the yardstick for one judge's habits."""

from dataclasses import dataclass

from .arrays import Floats
from .solver import Solution
from .variances import Noise


@dataclass(frozen=True)
class Consensus:
    """Per review, in standard units."""

    quality: Floats  # The project's quality, going by its other reviews and its track
    variance: Floats  # Of this review around that, for a judge of typical range

    @classmethod
    def of(cls, solution: Solution) -> "Consensus":
        groupings = solution.solver.groupings
        projects = groupings["project"]
        own = solution.residuals + solution.effects["project"][projects.codes]
        evidence = projects.counts[projects.codes] - 1 + solution.penalties["project"]
        quality = (projects.sum(own)[projects.codes] - own) / evidence
        if "track" in groupings:
            quality += solution.effects["track"][groupings["track"].codes]
        return cls(quality, Noise.of(solution).variance * (1 + 1 / evidence))
