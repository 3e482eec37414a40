from evenhand.results.services.decisions import decide_prize
from tests.isolation.roles import ORGANIZERS

UNPUBLISHED_REASON = "Why the panel chose a winner, before that is published."
ROUTES = {
    "api:outcome": {"GET": ORGANIZERS},
    "api:prize_order": {"PUT": ORGANIZERS},
    "api:rankings": {"POST": ORGANIZERS},
    "api:vote_sharing": {"PUT": ORGANIZERS},
    "api:close_calls": {"POST": ORGANIZERS},
    "api:decision": {"PUT DELETE": ORGANIZERS},
    "api:disclosures": {"GET": ORGANIZERS},
    "api:disclosure": {"PUT": ORGANIZERS},
    "api:publish_event": {"GET POST": ORGANIZERS},
    "admin:ceremony": {"GET": ORGANIZERS},
    "admin:ceremony_script": {"GET": ORGANIZERS},
    "admin:results_preview": {"GET": ORGANIZERS},
    "admin:scorecard_preview": {"GET": ORGANIZERS},
}
SECRETS = {UNPUBLISHED_REASON: ORGANIZERS}


def prepare(world, targets):
    organizer = world.access(world.organizer)
    decide_prize(organizer, prize_id="land", winners=[], reason=UNPUBLISHED_REASON)
