"""Each voter's own order of the projects."""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]


def shuffled(keys: Keys, seed: int) -> Keys:
    """Return the keys, sorted by a hash of each with the seed (SplitMix64's finaliser).

    Unlike a seeded shuffle, any subset keeps its order: a search, or one project leaving, moves
    nothing else.
    """
    mixed = keys * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys[np.argsort(mixed ^ (mixed >> np.uint64(31)))]
