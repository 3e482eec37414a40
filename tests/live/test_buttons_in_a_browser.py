"""A button does what its page shows, and does it once."""

import pytest
from playwright.sync_api import expect

from judging.models import Review
from tests.world import ROUND, Api
from voting.models import Ballot, Comment
from voting.services.polls import set_up_poll

DASHBOARD = "/admin/event/hack/rounds/main/"


@pytest.fixture
def vote(world):
    closes = world.event.submissions_close.replace(year=2100)
    set_up_poll(world.access(world.organizer), changes={"mode": "link", "closes_at": closes})
    return "/events/hack/vote/"


@pytest.mark.parametrize("gap", [120, 250])
def test_a_double_tap_is_one_vote(visit, vote, gap):
    voter = visit(None, vote)
    voter.tap_twice(voter.page.get_by_role("button", name="Vote", exact=True).first, gap=gap)
    expect(voter.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert list(Ballot.objects.get().choices.values()) == [1]


def test_a_ballot_whose_script_fails_still_votes(visit, vote):
    voter = visit(None, vote)
    voter.page.evaluate("window.URLSearchParams = undefined")
    voter.press("Vote")
    assert list(Ballot.objects.get().choices.values()) == [1]


def test_a_form_is_sent_once_however_slow_the_answer(visit, world):
    world.change_event(allow_comments=True)
    writer = visit(world.stranger, "/events/hack/projects/kite/comments/")
    writer.page.get_by_label("Your comment").fill("Said once.")
    with writer.page.expect_navigation():
        went = writer.page.evaluate("""() => {
          const went = [], button = document.querySelector("main form [type=submit]");
          addEventListener("submit", (event) => went.push(!event.defaultPrevented));
          button.click(), button.click();
          return went;
        }""")
    assert (went, Comment.objects.count()) == ([True, False], 1)


def test_a_second_tap_does_not_press_what_the_next_page_has_in_that_place(visit, world):
    organizer = visit(world.organizer, DASHBOARD)
    page = organizer.page
    page.clock.set_fixed_time(1)  # However slow the machine, no time passes between the taps.
    organizer.press("Pause")
    sent = []
    page.on("request", lambda request: sent.append(request.method))
    first = page.evaluate("JSON.parse(sessionStorage.tap)")
    page.mouse.click(first["x"], first["y"])
    assert (page.evaluate("document.activeElement.textContent"), sent) == ("Open now", [])
    page.clock.set_fixed_time(2)
    organizer.press("Open now")


def test_a_button_does_not_silently_ignore_a_field_that_was_changed_beside_it(visit, world):
    organizer, asked = visit(world.organizer, "/admin/event/hack/tables/"), []
    page = organizer.page
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_label("Table: Kite").fill("12")
    page.get_by_role("button", name="Number them").click()
    assert asked == [
        "You changed “Table: Kite”, and this button leaves that change out. Go on without it?"
    ]
    expect(page.get_by_label("Table: Kite")).to_be_focused()
    organizer.press("Save")
    assert (world.kite.table.label, len(asked)) == ("12", 1)


@pytest.mark.parametrize(
    ("low", "keys", "marks"),
    [
        (1, "10710", [10, 7, 10]),
        (0, "1001", [10, 0, 1]),
        (1, "110", [1, 10]),
        (1, "053", [10, 5, 3]),
    ],
)
def test_ten_is_typed_as_ten(visit, world, low, keys, marks):
    Review.objects.exclude(project=world.mend).delete()
    criteria = [{"key": key, "label": key, "low": low, "high": 10} for key in "abc"]
    Api(world.organizer).put(f"{ROUND}/rubric", {"criteria": criteria})
    page = visit(world.judge, "/events/hack/judge/main/mend/").page
    page.keyboard.type(keys)
    assert [int(mark.input_value()) for mark in page.locator(":checked").all()] == marks
    page.set_viewport_size({"width": 375, "height": 740})
    widths = {round(key.bounding_box()["width"]) for key in page.locator(".marks label").all()}
    assert len(widths) == 1


def test_the_dashboard_refreshes_while_it_is_used_and_says_when_it_cannot(visit, world):
    organizer = visit(world.organizer, "/")
    page = organizer.page
    page.clock.install()
    page.goto(DASHBOARD)
    judges = page.get_by_role("region", name="Judges")
    judges.focus()
    expect(page.locator(".big")).to_have_text("5 / 6")
    marks = {"impact": 1, "execution": 1, "originality": 1}
    Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": marks})
    page.clock.run_for(15_000)
    expect(page.locator(".big")).to_have_text("6 / 6")
    expect(judges).to_be_focused()
    organizer.become(None)
    page.clock.run_for(15_000)
    expect(page.get_by_text("These figures are out of date")).to_be_visible()


def test_a_link_has_a_copy_button_and_enter_does_not_replace_it(visit, world):
    world.open_submissions()
    captain = visit(world.participant, "/events/hack/team/")
    page, sent = captain.page, []
    page.context.grant_permissions(["clipboard-read"])
    page.on("request", lambda request: sent.append(request.method))
    page.get_by_label("Invite link").press("Enter")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.get_by_label("Invite link").input_value()
    assert (page.evaluate("navigator.clipboard.readText()"), "POST" in sent) == (link, False)


def test_enter_does_not_choose_between_accepting_and_declining(visit, world):
    held = {"judge": world.judge, "project": world.mend, "made_at": world.mend.submitted_at}
    world.round.taps.create(key="late", kind="conflict", status="held", **held)
    organizer = visit(world.organizer, f"{DASHBOARD}floor/marks/")
    organizer.page.get_by_role("checkbox").press("Enter")
    organizer.press("Decline those ticked")
    expect(organizer.page.get_by_role("heading", name="Decline these marks?")).to_be_visible()
