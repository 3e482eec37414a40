from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.live import finale
from tests.live.browsing import Visitor


def give(organizer, prize, title, reason=""):
    card = organizer.page.get_by_role("region", name=prize)
    card.get_by_label(title, exact=True).check()
    card.get_by_label("Reason").fill(reason)
    with organizer.page.expect_navigation():
        card.get_by_label(title, exact=True).press("Enter")


def test_a_whole_event_is_decided_published_and_corrected_from_one_page(serve, browser):
    server = serve()
    server.manage("shell", "--command", "from tests.live.finale import store; store()")
    organizer = Visitor(browser, server).sign_in(finale.EMAIL, PASSWORD)
    page = organizer.page
    page.goto("/admin/event/finale/")
    organizer.follow("Decide the awards")
    organizer.check_look()
    organizer.press("Rank by the newest scores")
    organizer.check_look()
    expect(page.get_by_role("button", name="Publish the results")).to_be_disabled()
    organizer.follow("Marks and comments : Umbra")
    expect(page.get_by_text("A word on umbra.")).to_have_count(6)
    organizer.check_look()
    page.go_back()
    organizer.press("Follow the scores for the close call")
    give(organizer, "Best use of maps", "Loaf", "It mapped the whole harbour.")
    give(organizer, "Greenest", "Moss")
    organizer.press("Do not award it")
    organizer.check_look()
    organizer.follow("Preview as a visitor")
    previewed = page.locator(".winners").inner_text()
    organizer.check_look()
    organizer.follow("See it as a team")
    organizer.check_look()
    organizer.follow("Back to Awards")
    organizer.press("Publish the results")
    organizer.press("Publish")

    public = Visitor(browser, server)
    public.page.goto("/events/finale/results/")
    assert public.page.locator(".winners").inner_text() == previewed
    titles = public.page.locator(".winners .title")
    third, fourth = sorted(["Umbra", "Loaf"], key=lambda title: title != titles.nth(2).inner_text())
    expect(titles).to_have_text(["Buoy", "Kite", third, "Loaf", "Moss", "Raft"])
    public.check_look()

    page.goto("/admin/event/finale/projects/buoy/")
    page.get_by_label("Reason").first.fill("Built before the event.")
    organizer.press("Disqualify")
    public.page.reload()
    expect(public.page.get_by_text("still listed in this version: Buoy.")).to_be_visible()
    organizer.follow("Awards")
    expect(page.get_by_text("Buoy is out of the running").first).to_be_visible()
    organizer.check_look()
    organizer.press("Rank by the newest scores")
    organizer.press("Follow the scores for the close call")
    page.get_by_label("Why the results change").fill("The winner was built before the event.")
    organizer.check_look()
    organizer.press("Publish the correction")
    organizer.check_look()
    organizer.press("Publish")
    public.page.reload()
    expect(titles).to_have_text(["Kite", third, fourth, "Loaf", "Moss", "Raft"])
    expect(public.page.get_by_text("These results were corrected")).to_be_in_viewport()
    public.check_look()
