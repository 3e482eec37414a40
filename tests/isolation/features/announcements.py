from evenhand.announcements.services import announce
from tests.isolation.roles import JUDGES, ORGANIZERS, PARTICIPANTS

TO_JUDGES, TO_FINALISTS = "Announced to the judges alone.", "Announced to the finalist alone."
SECRETS = {TO_JUDGES: ORGANIZERS | JUDGES, TO_FINALISTS: ORGANIZERS | {"participant"}}
ROUTES = {
    "announcements": {"GET": ORGANIZERS | JUDGES | PARTICIPANTS},
    "api:own_announcements": {"GET": ORGANIZERS | JUDGES | PARTICIPANTS},
    "api:announcements": {"GET POST": ORGANIZERS},
    "api:announcement_preview": {"POST": ORGANIZERS},
    "api:announcement": {"DELETE": ORGANIZERS},
    "admin:announcements": {"GET POST": ORGANIZERS},
    "admin:withdraw_announcement": {"POST": ORGANIZERS},
}


def prepare(world, targets):
    organizer = world.access(world.organizer)
    announce(organizer, audience="finalists", subject=TO_FINALISTS)
    sent = announce(organizer, audience="judges", subject=TO_JUDGES)
    targets.arguments["announcement_id"] = sent.external_id


def grow(world, judge, project):
    world.event.announcements.create(audience="judges", subject="For {name}")
