"""Which pairs are worth a judge's time."""

from collections.abc import Sequence

import numpy as np

from judging.engine.arrays import Floats
from judging.models import Comparison, Round


def pair_worth(round: Round, previous: int | None, candidates: Sequence[int]) -> Floats:
    """What comparing each candidate with the previous project is worth. Both are primary keys."""
    return np.ones(len(candidates))


def refresh_when_due(comparison: Comparison) -> None:
    """Called as a comparison is stored."""
