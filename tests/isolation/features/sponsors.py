from evenhand.sponsors.links import sponsor_url
from evenhand.sponsors.services import make_link
from tests.isolation.roles import EVERYONE, ORGANIZERS

# Whoever holds the token is the sponsor; tests/sponsors shows that it opens nothing else.
BY_TOKEN = {
    "sponsor": {"GET POST": EVERYONE},
    "api:sponsor": {"GET": EVERYONE},
    "api:sponsor_entrants": {"GET": EVERYONE},
    "api:sponsor_note": {"PUT": EVERYONE},
    "api:sponsor_choice": {"PUT": EVERYONE},
}
ROUTES = {
    **BY_TOKEN,
    "api:sponsor_links": {"GET POST": ORGANIZERS},
    "api:sponsor_link": {"POST DELETE": ORGANIZERS},
    "admin:sponsor_links": {"GET POST": ORGANIZERS},
    "admin:sponsor_cards": {"GET": ORGANIZERS},
}


def prepare(world, targets):
    prize = world.event.prizes.create(external_id="maps", name="Maps", kind="opt_in")
    prize.projects.add(world.kite)
    link = make_link(world.access(world.organizer), prize_id="maps")
    link.notes.create(project=world.kite, text="Good maps.")
    targets.overrides |= {route: {"token": sponsor_url(link).split("/")[-2]} for route in BY_TOKEN}


def grow(world, judge, project):
    project.prizes.add(world.event.prizes.get(external_id="maps"))
