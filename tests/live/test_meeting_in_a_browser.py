from playwright.sync_api import expect

from judging.services.conflicts import settle_conflict
from tests.results.panel import Panel


def test_the_chair_opens_a_meeting_and_a_judge_reads_a_review(world, visit):
    Panel(world, kite=5, loaf=3, mend=3, buoy=1).prizes("first", "second")
    world.round.reviews.filter(project=world.loaf).update(feedback="The budget is thin.")
    settle_conflict(world.access(world.organizer), judge_id="judge", team_id="kite")

    chair = visit(world.organizer, "/admin/event/hack/rounds/main/")
    chair.press("Close now")
    chair.follow("Panel meeting")
    chair.press("Open the meeting")
    expect(chair.page.locator("summary", has_text="Kite")).to_contain_text("leave the room: Judge")
    chair.check_look()

    judge = visit(world.judge, "/events/hack/judge/")
    judge.follow("See the list")
    expect(judge.page.locator(".agenda .place")).to_have_text(["1", "2"])
    feedback = judge.page.get_by_text("The budget is thin.").first
    expect(feedback).to_be_hidden()
    judge.page.locator("summary", has_text="Loaf").click()
    expect(feedback).to_be_visible()
    judge.check_look()

    chair.press("Close the meeting")
    judge.page.goto("/events/hack/judge/")
    expect(judge.page.get_by_text("See the list")).to_have_count(0)
