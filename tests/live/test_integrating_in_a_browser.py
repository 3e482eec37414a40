import json
from threading import Thread

from playwright.sync_api import expect
from standardwebhooks import Webhook as Verifier

from tests.live.browsing import Visitor
from tests.webhooks.conftest import Receiver


def test_a_write_tried_in_the_reference_reaches_a_webhook(serve, browser, monkeypatch):
    monkeypatch.setenv("EVENHAND_WEBHOOK_NETWORKS", "127.0.0.1")
    server = serve("--demo")
    organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
    page = organizer.page
    with Receiver() as receiver:
        Thread(target=receiver.serve_forever, daemon=True).start()
        page.goto("/admin/event/in-judging/")
        organizer.follow("Webhooks")
        page.get_by_label("Address").fill(receiver.url)
        organizer.press("Add")
        secret = page.locator("#secret").inner_text()
        organizer.press("Send a test")
        expect(page.get_by_text("HTTP 204")).to_be_visible(timeout=30_000)
        organizer.check_look()

        receiver.asked.clear()
        page.goto("/api/v1/docs")
        page.get_by_role("button", name="Authorize").click()
        expect(page.get_by_label("auth-bearer-value")).to_be_focused()
        organizer.check_look()
        page.get_by_role("button", name="Close").first.click()
        page.locator("#operations-tag-events").click()
        operation = page.locator("#operations-events-postTrackList")
        operation.get_by_text("Add one").click()
        operation.get_by_role("button", name="Try it out").click()
        operation.get_by_placeholder("slug").fill("in-judging")
        operation.get_by_role("button", name="Execute").click()
        track = json.loads(operation.locator(".live-responses-table pre").first.inner_text())
        operation.get_by_text("Add one").first.click()
        organizer.check_look()  # It also fails on any request to another host.
        assert receiver.asked.wait(30)
        receiver.shutdown()
    headers, body = receiver.requests[-1]
    assert Verifier(secret).verify(body, headers)["data"]["track"] == track["id"]
