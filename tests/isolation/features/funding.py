from decimal import Decimal

from evenhand.results.funding.services import set_budget
from evenhand.results.models import Lottery
from tests.isolation.roles import ORGANIZERS

OF_A_BUDGET = {
    "api:budget": {"PUT": ORGANIZERS},
    "api:funding": {"GET PUT": ORGANIZERS},
    "api:lottery": {"GET PUT DELETE": ORGANIZERS},
    "api:lottery_draw": {"POST": ORGANIZERS},
    "admin:budget": {"GET POST": ORGANIZERS},
    "admin:funding": {"GET POST": ORGANIZERS},
    "admin:lottery": {"POST": ORGANIZERS},
}
ROUTES = {
    **OF_A_BUDGET,
    "api:add_budget": {"GET POST": ORGANIZERS},
    "api:levels": {"POST": ORGANIZERS},
    "admin:add_budget": {"GET POST": ORGANIZERS},
    "admin:levels": {"GET POST": ORGANIZERS},
}


def prepare(world, targets):
    world.event.questions.create(external_id="amount", name="How much?", kind="number")
    prize = world.event.prizes.create(external_id="fund", name="Fund")
    set_budget(
        world.access(world.organizer), prize_id="fund", question="amount", total=Decimal(900)
    )
    Lottery.objects.create(prize=prize, ahead={}, pool={"kite": "500.00", "loaf": "500.00"})
    targets.overrides |= {route: {"prize_id": "fund"} for route in OF_A_BUDGET}
