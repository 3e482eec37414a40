import csv

import pytest
from playwright.sync_api import Error, expect

from tests.live.browsing import Visitor
from tests.live.venue import Venue

FLOOR = "/admin/event/in-judging/rounds/main/floor/"


class Phone(Visitor):
    def __init__(self, browser, server):
        super().__init__(browser, server)
        self.page.set_viewport_size({"width": 375, "height": 740})
        self.scored = []

    def tap(self, name):
        self.page.get_by_role("button", name=name).click()

    def title(self):
        expect(self.page.get_by_role("button", name="Conflict")).to_be_visible()
        return self.page.locator("#heading [data-text=title]").inner_text()

    def score(self):
        self.scored.append(self.title())
        for criterion in ["Impact", "Execution", "Originality"]:
            self.page.get_by_role("group", name=criterion).get_by_label("4").check()
        self.tap("Submit and go to next")

    def sees(self, text):
        expect(self.page.get_by_text(text, exact=True)).to_be_visible(timeout=15_000)

    def go_offline(self, offline=True):
        self.page.context.set_offline(offline)


def open_the_floor(organizer, *, look=lambda: None):
    """Returns the link on the badge of a judge who has no account."""
    page = organizer.page
    page.goto("/admin/events/person/add/?_changelist_filters=event%3Din-judging")
    page.get_by_label("Role").select_option("judge")
    page.get_by_label("Name").fill("Walk In")
    for track in page.locator("[name=tracks]").all():
        track.check()
    organizer.press("Save")
    page.goto("/admin/event/in-judging/rounds/main/")
    organizer.follow("Floor")
    organizer.follow("1. Set the tables")
    page.get_by_label("Zones").fill("Main hall, Library")
    organizer.press("Number them")
    look()
    organizer.follow("Live")
    organizer.press("3. Put it on the floor")
    organizer.follow("Badges")
    organizer.press("Issue to all who have none")
    look()
    organizer.follow("Print the badges")
    return page.locator(".badge", has_text="Walk In").get_by_role("link").get_attribute("href")


def stored(organizer):
    fetch = "fetch('/api/v1/events/in-judging/scores.csv').then((answer) => answer.text())"
    rows = csv.DictReader(organizer.page.evaluate(fetch).splitlines())
    return sorted(row["title"] for row in rows if row["judge_name"] == "Walk In")


def test_a_judge_scores_offline_reloads_and_each_review_arrives_once(serve, browser):
    server = serve("--demo")
    organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
    badge = open_the_floor(organizer, look=organizer.check_look)
    phone, requests = Phone(browser, server), []
    phone.page.on(
        "request", lambda sent: requests.append(sent.url + sent.headers.get("referer", ""))
    )
    phone.page.goto(badge)
    absent = phone.title()
    phone.check_look()
    phone.page.set_viewport_size({"width": 375, "height": 740})
    phone.tap("Absent")
    phone.score()
    phone.sees("All sent")
    phone.title()
    phone.page.evaluate("navigator.serviceWorker.ready")

    phone.go_offline()
    phone.score()
    mis_tapped = phone.title()
    phone.tap("Conflict")
    phone.tap("Undo")
    assert phone.title() == mis_tapped
    phone.score()
    phone.sees("Unsent: 4")
    begun = phone.title()
    phone.page.get_by_role("group", name="Impact").get_by_label("2").check()
    phone.page.reload()
    phone.sees("Unsent: 4")
    assert phone.title() == begun
    expect(phone.page.get_by_role("group", name="Impact").get_by_label("2")).to_be_checked()
    assert stored(organizer) == phone.scored[:1]

    # The marks get through, but the answer is lost, so the phone has to send them again.
    phone.page.route("**/walk", lambda call: (call.fetch(), call.abort()), times=1)
    phone.go_offline(False)
    phone.sees("All sent")
    assert (phone.title(), stored(organizer)) == (begun, sorted(phone.scored))

    organizer.page.goto(FLOOR)
    expect(organizer.page.locator(".absence", has_text=absent)).to_contain_text("They are back")
    organizer.check_look()
    phone.go_offline()
    phone.score()
    organizer.page.goto("/admin/event/in-judging/rounds/main/")
    organizer.press("Close now")
    phone.go_offline(False)
    expect(phone.page.get_by_text("held for the organizers to accept")).to_be_visible()
    organizer.page.goto(FLOOR)
    organizer.follow("Look at them")
    organizer.check_look()
    organizer.press("Accept those ticked")
    assert stored(organizer) == sorted(phone.scored)
    assert len(set(phone.scored)) == 4
    assert badge.partition("badge=")[2] not in "".join([*requests, phone.page.url])


def test_on_plain_http_the_marks_survive_and_the_badge_reopens_the_page(
    serve, browser, monkeypatch
):
    monkeypatch.setenv("EVENHAND_URL", Venue.url)
    server = serve("--demo")
    with Venue(browser, server) as venue:
        organizer = Visitor(venue, venue).sign_in(*server.sign_in("organizer"))
        badge, phone = open_the_floor(organizer), Phone(venue, venue)
        phone.page.goto(badge)
        phone.score()
        phone.sees("All sent")
        phone.title()
        secure = phone.page.evaluate("[isSecureContext, 'serviceWorker' in navigator]")
        assert secure == [False, False]

        venue.has_wifi = False
        phone.score()
        expect(phone.page.get_by_text("Do not reload.")).to_be_visible()
        phone.page.goto(badge)  # Scanned into the tab that is open.
        phone.page.wait_for_url(badge.partition("&")[0])
        phone.score()
        with pytest.raises(Error, match="net::ERR_"):
            phone.page.reload()
        phone.page = phone.page.context.new_page()
        phone.page.goto(badge)
        phone.sees("Unsent: 2")
        phone.score()
        venue.has_wifi = True
        phone.sees("All sent")
        assert stored(organizer) == sorted(phone.scored)
        assert len(set(phone.scored)) == 4

        phone.tap("Take a break")
        phone.tap("Forget my badge")
        phone.sees("Scan your badge")
        assert phone.page.evaluate("localStorage.length") == 0
