"""A run's plausible orders, for questions that its report does not answer.

A large round's take seconds and hundreds of megabytes to fit, so the job that ranks it keeps them
in the shared cache, for each round's latest run. Any other run is fitted again.
"""

from functools import partial
from itertools import takewhile
from operator import attrgetter

import numpy as np
from django.core.cache import cache

from evenhand.core.caches import memoize
from evenhand.core.subprocesses import run_in_subprocess
from judging.engine import PlausibleOrders
from judging.inputs import Inputs, ordering_of
from judging.models import RankingRun
from judging.selectors.runs import documents

KEPT_FOR = 90 * 86400
# The cache copies a value several times over, and writing one holds SQLite's lock.
PARTS = 16
MAX_INLINE_PROJECTS, FITTING_MEGABYTES = 3000, 8000


@memoize(megabytes=30, key=attrgetter("pk", "inputs_hash"))
def plausible_orders(run: RankingRun) -> PlausibleOrders:
    kept = list(takewhile(lambda part: part is not None, map(cache.get, _keys(run))))
    if len(kept) <= PARTS:
        fit = partial(_fit, inputs := documents(run).inputs)
        is_inline = len(inputs["projects"]) <= MAX_INLINE_PROJECTS
        return fit() if is_inline else run_in_subprocess(fit, megabytes=FITTING_MEGABYTES)
    (ranked, codes), *levels = kept
    return PlausibleOrders(ranked, codes, np.concatenate(levels))


def keep_orders(run: RankingRun, orders: PlausibleOrders) -> None:
    for each in run.round.runs.only("round", "inputs_hash"):
        cache.delete_many(_keys(each))
    parts = [(orders.ranked, orders.codes), *np.array_split(orders.levels, PARTS)]
    cache.set_many(dict(zip(_keys(run), parts, strict=True)), KEPT_FOR)


def _fit(inputs: Inputs) -> PlausibleOrders:
    return ordering_of(inputs).plausible_orders()


def _keys(run: RankingRun) -> list[str]:
    return [f"orders:{run.pk}:{run.inputs_hash}:{part}" for part in range(PARTS + 1)]
