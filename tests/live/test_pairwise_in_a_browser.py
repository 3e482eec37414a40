from playwright.sync_api import expect

from tests.live.browsing import Visitor

# The rest of the panel, who all prefer whichever project was entered later.
OTHER_JUDGES = """
from itertools import combinations
from judging.models import Round
from tests.pairwise.duels import compare
round = Round.objects.get(mode="pairwise", event__slug="in-judging")
for judge in round.panel().filter(comparisons=None):
    for loser, winner in combinations(round.projects().order_by("pk"), 2):
        compare(round, judge, winner, loser, on_paper=True)
"""


def tap_through(judge):
    page = judge.page
    page.get_by_role("button", name="I have seen it").click()
    choice, done = page.get_by_role("button", name="This one"), page.get_by_text("You are done")
    while True:
        expect(choice.or_(done).filter(visible=True)).to_be_visible(timeout=15_000)
        if done.is_visible():
            return
        with page.expect_response(lambda answer: answer.request.method == "POST"):
            choice.click()


def test_a_tie_goes_to_a_pairwise_round_that_settles_the_prize(serve, browser):
    server = serve("--demo")
    organizer = Visitor(browser, server).sign_in(*server.sign_in("organizer"))
    page = organizer.page
    page.goto("/admin/event/in-judging/")
    organizer.press("Rank now")
    organizer.follow("Go on to the awards")
    awards = page.url
    organizer.press("Have the judges compare them")
    expect(page.get_by_text("There is nothing to assign.")).to_be_visible()
    organizer.check_look()

    judge = Visitor(browser, server).sign_in(*server.sign_in("judge_a"))
    judge.follow("Harbour City Civic Hack")
    judge.follow("Your reviews")
    judge.follow("Start judging")
    tap_through(judge)
    server.manage("shell", "--command", OTHER_JUDGES)

    page.reload()
    expect(page.get_by_role("heading", name="Implausibly fast voting")).to_be_visible()
    organizer.check_look()
    organizer.press("Leave these out")
    expect(page.get_by_role("heading", name="Implausibly fast voting")).to_be_hidden()
    dashboard = page.url
    for link in ["Excluded times", "Comparisons", "Round settings"]:
        organizer.follow(link)
        organizer.check_look()
        page.goto(dashboard)
    organizer.press("Rank now")
    winner = page.locator(".report-standings .title").first.inner_text()
    organizer.check_look()
    organizer.follow("Evidence and judges")
    organizer.check_look()

    page.goto(awards)
    organizer.check_look()
    organizer.press("Close the tie-break, and go by it")
    expect(
        page.locator(".prize", has_text="Decided by a pairwise tie-break").locator(".winner")
    ).to_contain_text(winner)
