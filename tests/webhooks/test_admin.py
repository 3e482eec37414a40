from events.webhooks.dispatcher import WebhookDispatcher
from tests.world import agreed, body, signed_in

PAGES = "/admin/event/hack/webhooks/"


def press(world, webhook, do, **fields):
    address = f"{PAGES}{webhook.external_id}/press/"
    client = signed_in(world.organizer)
    page = client.post(address, {"do": do, **fields}, follow=True)
    return agreed(client, page, follow=True) if "asked" in page.context else page


def test_a_refused_address_stays_in_the_form_with_the_reason(world):
    page = signed_in(world.organizer).post(PAGES, {"url": "receiver.example", "description": "Bot"})
    assert (page.status_code, world.event.webhooks.count()) == (400, 0)
    assert all(text in body(page) for text in ['value="Bot"', "Give a whole address"])


def test_the_page_reloads_until_a_test_has_been_tried(world, webhook, receiver):
    receiver.status = 503
    page = press(world, webhook, "test")
    assert (page["Refresh"], "Retry all" in body(page)) == ("1", False)
    WebhookDispatcher().work(seconds=60)
    page = page.client.get(page.redirect_chain[-1][0])
    assert "Refresh" not in page
    assert all(text in body(page) for text in ["HTTP 503", "Retry all"])
    assert "1 not delivered" in body(page.client.get(PAGES))


def test_the_buttons_pause_resume_rotate_and_remove(world, webhook):
    assert "Paused" in body(press(world, webhook, "pause"))
    assert "Make it active first" in body(press(world, webhook, "test"))
    assert webhook.secret in body(press(world, webhook, "resume"))
    assert webhook.secret not in body(press(world, webhook, "rotate"))
    assert "No webhooks yet" in body(press(world, webhook, "remove"))
    assert world.actions()[-2:] == ["webhook.rotated", "webhook.removed"]
