from events.webhooks.services import add_webhook, send_test
from tests.isolation.roles import ORGANIZERS

ADDRESS = "https://receiver.example/only-organizers-know-this-path"
ROUTES = {
    "api:webhooks": {"GET POST": ORGANIZERS},
    "api:webhook": {"GET PATCH DELETE": ORGANIZERS},
    "api:webhook_secret": {"POST": ORGANIZERS},
    "api:webhook_test": {"POST": ORGANIZERS},
    "api:webhook_replay": {"POST": ORGANIZERS},
    "api:deliveries": {"GET": ORGANIZERS},
    "api:delivery": {"GET": ORGANIZERS},
    "api:delivery_replay": {"POST": ORGANIZERS},
    "admin:webhooks": {"GET POST": ORGANIZERS},
    "admin:webhook": {"GET POST": ORGANIZERS},
    "admin:webhook_button": {"POST": ORGANIZERS},
}
SECRETS = {ADDRESS: ORGANIZERS}


def prepare(world, targets):
    organizer = world.access(world.organizer)
    webhook_id = add_webhook(organizer, values={"url": ADDRESS}).external_id
    message_id = send_test(organizer, webhook_id=webhook_id).message_id
    targets.arguments |= {"webhook_id": webhook_id, "message_id": message_id}


def grow(world, judge, project):
    send_test(world.access(world.organizer), webhook_id=world.event.webhooks.get().external_id)
