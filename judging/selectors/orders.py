"""A run's plausible orders, for questions that its report does not answer.

A large round's take seconds and hundreds of megabytes to fit, so the job that ranks it keeps them
in the shared cache, for each round's latest run. Any other run is fitted again.
"""

from django.core.cache import cache

from evenhand.core.caches import memoize
from judging.engine import PlausibleOrders
from judging.inputs import ordering_of
from judging.models import RankingRun
from judging.selectors.runs import documents

KEPT_FOR = 90 * 86400


@memoize(megabytes=50, key=lambda run: _key(run))
def plausible_orders(run: RankingRun) -> PlausibleOrders:
    if kept := cache.get(_key(run)):
        return PlausibleOrders(**kept)
    return ordering_of(documents(run).inputs).plausible_orders()


def keep_orders(run: RankingRun, orders: PlausibleOrders) -> None:
    cache.delete_many(map(_key, run.round.runs.only("round", "inputs_hash")))
    cache.set(_key(run), vars(orders), KEPT_FOR)


def _key(run: RankingRun) -> str:
    return f"orders:{run.pk}:{run.inputs_hash}"
