from datetime import timedelta

from django.utils import timezone

from judging.pairwise.spans import exclude_span
from judging.services.rounds import add_round
from tests.isolation.roles import ORGANIZERS, model
from tests.pairwise.duels import compare

SPAN_REASON = "Why a span of time was left out"

IN_A_PAIRWISE_ROUND = {
    "api:activity": {"GET": ORGANIZERS},
    "api:comparisons": {"GET": ORGANIZERS},
    "api:comparisons_csv": {"GET": ORGANIZERS},
    "api:spans": {"GET POST": ORGANIZERS},
    "api:span": {"DELETE": ORGANIZERS},
    "admin:comparisons": {"GET": ORGANIZERS},
    "admin:exclude_burst": {"POST": ORGANIZERS},
    **{
        f"admin:{name}": rules
        for name, rules in model(
            "judging_excludedspan", ORGANIZERS, add=ORGANIZERS, delete=ORGANIZERS
        ).items()
    },
}
ROUTES = {
    **IN_A_PAIRWISE_ROUND,
    "api:tie_break": {"PUT": ORGANIZERS},
    "api:tie_break_decision": {"POST": ORGANIZERS},
}
SECRETS = {SPAN_REASON: ORGANIZERS}


def prepare(world, targets):
    organizer = world.access(world.organizer)
    world.expo = add_round(organizer, values={"name": "Expo", "mode": "pairwise"})
    compare(world.expo, world.judge, world.kite, world.loaf)
    span = leave_out_an_hour(world, world.peer)
    targets.arguments["span_id"] = span.external_id
    targets.rows["judging_excludedspan"] = span
    for route in IN_A_PAIRWISE_ROUND:
        targets.overrides[route] = {"round_id": world.expo.external_id}


def grow(world, judge, project):
    compare(world.expo, judge, project, world.kite)
    leave_out_an_hour(world, judge)


def leave_out_an_hour(world, judge):
    start = timezone.now() - timedelta(days=1)
    return exclude_span(
        world.access(world.organizer),
        round_id=world.expo.external_id,
        judge_id=judge.external_id,
        starts_at=start,
        ends_at=start + timedelta(hours=1),
        reason=SPAN_REASON,
    )
