"""The most even bipartite b-matching, by repeated maximum flow (Dinic's algorithm).

The totals that one side can reach form a polymatroid, so raising all of them a level at a time,
and never taking back from any, ends at the most even totals there are.

Twenty million possible pairs are too many for a flow network. It holds a random few for each row,
and gains more only where they cross its minimum cut. Once none does, its flow is a maximum of the
whole.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..arrays import Grouping, Ints, Mask

_OFFERS = 8  # Cells first offered to a row, beyond those it needs; doubled while too few


def fill_evenly(
    allowed: Mask, start: Ints, wanted: Ints, room: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Choose as many allowed cells as fit, with level row totals. Return their rows and columns.

    A row's total begins at `start` and may gain `wanted`; a column may be used `room` times.
    """
    nothing = np.empty(0, dtype=np.intp)
    network = _Network(allowed, room, nothing, nothing, np.empty(0, dtype=bool))
    rising = wanted > 0
    level, step = 0, 1
    while rising.any():
        level = max(level, start[rising].min())
        target = np.where(rising, np.clip(level + step - start, 0, wanted), network.totals)
        trial = network.grown(target, rng)
        stuck = trial.totals < target
        if stuck.any() and step > 1:  # Some row stops within this step, and others may crowd it.
            step //= 2
            continue
        network, level = trial, level + step
        rising &= ~stuck & (network.totals < wanted)
        if not network.room_left.any():  # Nothing is left for rows that the level has not reached.
            rising &= start < level
        step *= 1 if stuck.any() else 2
    return network.rows[network.used], network.columns[network.used]


@dataclass(frozen=True)
class _Network:
    """Some of the allowed cells, and which of them are in use."""

    allowed: Mask
    room: Ints
    rows: Ints
    columns: Ints
    used: Mask

    @property
    def totals(self) -> Ints:
        return np.bincount(self.rows[self.used], minlength=len(self.allowed))

    @property
    def room_left(self) -> Ints:
        return self.room - np.bincount(self.columns[self.used], minlength=len(self.room))

    def grown(self, target: Ints, rng: np.random.Generator) -> "_Network":
        """Return the network with its rows' totals as near `target` as any cells allow."""
        network, extra = self, _OFFERS
        while True:
            network, rows, columns = network._augmented(target)
            wider = network._widened(rows, ~columns, 2 * (target - network.totals) + extra, rng)
            if len(wider.rows) == len(network.rows):
                return network
            network, extra = wider, 2 * extra

    def _augmented(self, target: Ints) -> tuple["_Network", Mask, Mask]:
        """Run a maximum flow, and return it with the rows and columns on the source's side."""
        height, width = self.allowed.shape
        source, sink = height + width, height + width + 1
        rows, columns = self.rows, height + self.columns
        tails, heads = np.where(self.used, columns, rows), np.where(self.used, rows, columns)
        capacities = np.r_[np.ones(len(rows)), target - self.totals, self.room_left]
        edges = (
            np.r_[tails, np.full(height, source), height + np.arange(width)],
            np.r_[heads, np.arange(height), np.full(width, sink)],
        )
        graph = scipy.sparse.csr_array(
            (capacities.astype(np.int32), edges), shape=(sink + 1, sink + 1)
        )
        flow = scipy.sparse.csgraph.maximum_flow(graph, source, sink).flow
        flipped = flow[tails, heads] > 0 if len(tails) else self.used
        reached = np.zeros(sink + 1, dtype=bool)
        reached[
            scipy.sparse.csgraph.breadth_first_order(
                graph - flow > 0, source, return_predecessors=False
            )
        ] = True
        return replace(self, used=self.used ^ flipped), reached[:height], reached[height:source]

    def _widened(
        self, rows: Mask, columns: Mask, offers: Ints, rng: np.random.Generator
    ) -> "_Network":
        """Add up to `offers` random cells that join each of these rows to these columns."""
        needy, useful = np.flatnonzero(rows), columns & (self.room > 0)
        offered, picks = Grouping(self.rows, len(rows)).members, []
        for row in needy.tolist():
            fresh = self.allowed[row] & useful
            fresh[self.columns[offered[row]]] = False
            picks.append(_sample(fresh.nonzero()[0], offers[row], rng))
        new_rows = np.repeat(needy, [len(pick) for pick in picks])
        return replace(
            self,
            rows=np.r_[self.rows, new_rows],
            columns=np.concatenate([self.columns, *picks]),
            used=np.r_[self.used, np.zeros(len(new_rows), dtype=bool)],
        )


def _sample(pool: Ints, most: int, rng: np.random.Generator) -> Ints:
    return pool if len(pool) <= most else rng.choice(pool, most, replace=False)
