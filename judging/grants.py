from collections.abc import Iterable

from django.db.models import QuerySet

from events.grants import Grant, GrantRule
from events.models import Event, Person
from judging.models import RoundGrant


def _round_grants(event: Event, people: QuerySet[Person]) -> Iterable[Grant]:
    for round in event.rounds.all():
        for user in round.panel().filter(pk__in=people).values_list("user", flat=True):
            yield user, "judge_round", round.pk


ROUND_RULE = GrantRule(RoundGrant, "content_object__event", _round_grants)
