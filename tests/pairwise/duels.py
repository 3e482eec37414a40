from datetime import timedelta
from itertools import combinations, count

from django.utils import timezone

from audit.services import open_log
from events.models import Role
from judging.pairwise.comparing import record_comparison
from tests.world import ROUND, Api


def compare(round, judge, winner, loser, at=None, **options):
    with open_log(round.event.chain, actor=f"person:{judge.external_id}") as log:
        at = at or timezone.now()
        return record_comparison(
            log, round=round, judge=judge, winner=winner, loser=loser, at=at, **options
        )


def agree(world, round, best_first, judges):
    """So many new judges each compare every pair alike, a minute apart."""
    start = timezone.now() - timedelta(hours=6)
    minutes = (start + timedelta(minutes=n) for n in count())
    for _ in range(judges):
        judge = world.person(f"fan-{world.event.people.count()}", Role.JUDGE, user=None)
        for winner, loser in combinations(best_first, 2):
            compare(round, judge, winner, loser, at=next(minutes))


def ranked(world, path=ROUND):
    """The report of a fresh ranking."""
    organizer = Api(world.organizer)
    number = organizer.post(f"{path}/runs").json()["number"]
    return organizer.get(f"{path}/runs/{number}").json()["report"]


def counted(world):
    return ranked(world)["model"]["counts"]["reviews"]
