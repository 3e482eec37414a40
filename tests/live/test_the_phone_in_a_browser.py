"""What a judge's phone says is true, and what was begun on it stays."""

import re

import pytest
from playwright.sync_api import expect

from events.models import Role
from judging.floor.models import Tap, Walk
from judging.floor.services.supervision import settle_held
from judging.floor.services.tables import number_tables
from judging.services.conflicts import settle_conflict
from judging.services.rounds import set_phase
from tests.factories import make_project
from tests.floor import conftest
from tests.floor.phones import Phone as OtherPhone
from tests.floor.phones import new_token
from tests.live.test_floor_in_a_browser import Phone
from tests.world import API, Api

expo, pairwise = conftest.expo, conftest.pairwise
GRID = "/admin/event/hack/rounds/main/floor/type-in/"


def badge(world, judge):
    return f"/floor/#event=hack&badge={new_token(world, judge)}"


@pytest.fixture
def phone(visit, expo):
    return visit(None, badge(expo, expo.walk_in), Phone)


def wake(phone):
    """As when it comes out of a pocket."""
    with phone.page.expect_response("**/walk"):
        phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def impact(phone):
    return phone.page.get_by_role("group", name="Impact").get_by_label("2")


def project_named(world, title):
    return world.event.projects.get(version__title=title)


def test_a_table_stays_when_another_judge_claims_it(phone, expo):
    project, other = project_named(expo, phone.title()), OtherPhone(expo, expo.judge)
    Walk.objects.filter(judge=expo.judge).update(offered=[project.pk])
    other.send(at=project.external_id)
    assert other.at == project.external_id
    for _answer_is_shown_by_the_next in range(2):
        wake(phone)
    assert phone.title() == str(project)


def test_a_table_that_has_to_change_waits_for_the_judge_to_notice(phone, expo):
    project = project_named(expo, phone.title())
    impact(phone).check()
    settle_conflict(expo.boss, judge_id="walk-in", team_id=project.team.external_id)
    wake(phone)
    phone.sees("Your table has changed")
    phone.check_look()
    phone.tap("Go there")
    assert phone.title() != str(project)
    expect(impact(phone)).not_to_be_checked()


def test_marks_that_were_begun_are_there_after_a_break(phone):
    title = phone.title()
    impact(phone).check()
    phone.tap("Take a break")
    phone.sees("You are on a break")
    phone.page.reload()
    phone.tap("Carry on judging")
    assert phone.title() == title
    expect(impact(phone)).to_be_checked()


def test_the_marks_of_whoever_had_the_phone_before_are_shown_as_waiting_and_sent(phone, expo):
    phone.title()
    phone.page.route("**/walk", lambda call: call.abort())
    phone.score()
    phone.page.goto(badge(expo, expo.judge))
    expect(phone.page.get_by_text("still waiting to be sent")).to_contain_text("(1)")
    phone.sees("Unsent: 1")
    phone.page.unroute("**/walk")
    wake(phone)
    phone.sees("All sent")
    assert [(r.judge, str(r.project)) for r in expo.round.reviews.submitted()] == [
        (expo.walk_in, phone.scored[0])
    ]


def test_an_account_does_not_see_the_marks_that_the_last_one_began(visit, expo):
    phone = visit(expo.judge, "/events/hack/floor/main/", Phone)
    impact(phone).check()
    phone.become(expo.peer)
    phone.page.goto("/")
    phone.page.route("**/my/floor", lambda call: call.abort())
    phone.page.goto("/events/hack/floor/main/")
    phone.sees("No connection")


@pytest.mark.parametrize(("accept", "told"), [(True, "it counts"), (False, "declined it")])
def test_the_phone_says_how_a_held_mark_was_ruled(phone, expo, accept, told):
    phone.title()
    set_phase(expo.boss, round_id="main", phase="closed")
    phone.score()
    phone.sees("This round has closed")
    phone.tap("Hide these notes")
    settle_held(expo.boss, round_id="main", taps=[Tap.objects.get().pk], accept=accept)
    wake(phone)
    expect(phone.page.locator("#notes")).to_contain_text(re.compile(f"{phone.scored[0]}.*{told}"))


def test_the_phone_goes_on_to_a_round_that_is_open(visit, expo):
    phone = visit(expo.judge, "/events/hack/floor/main/", Phone)
    phone.title()
    made = Api(expo.organizer).post(f"{API}/rounds", {"name": "Final", "mode": "pairwise"})
    assert made.status_code == 201
    set_phase(expo.boss, round_id="main", phase="closed")
    wake(phone)
    phone.sees("I have seen it")


def test_a_criterion_that_is_added_is_asked_for(phone, expo):
    phone.score()
    phone.sees("All sent")
    phone.title()
    expo.add_criterion()
    wake(phone)
    expect(phone.page.get_by_role("group", name="Polish")).to_be_visible()
    phone.tap("Busy")
    assert phone.title() == phone.scored[0]
    expect(phone.page.get_by_text("Give the mark that is missing")).to_be_visible()
    phone.page.get_by_role("group", name="Polish").get_by_label("1").check()
    with phone.page.expect_response("**/walk"):
        phone.tap("Submit and go to next")
    assert list(expo.walk_in.reviews.get().marks.values()) == [4, 4, 4, 1]


def test_a_judge_with_no_track_is_not_told_that_they_are_done(visit, expo):
    judge = expo.person("trackless", Role.JUDGE)
    judge.tracks.clear()
    visit(None, badge(expo, judge), Phone).sees("No project is yours to judge yet")


def test_a_double_tap_is_one_comparison(visit, pairwise):
    phone = visit(None, badge(pairwise, pairwise.walk_in), Phone)
    phone.tap("I have seen it")
    phone.tap_twice(phone.page.get_by_role("button", name="This one"), gap=500)
    phone.title()
    phone.sees("All sent")
    assert pairwise.round.comparisons.count() == 1


def test_a_sheet_is_printed_on_one_page_and_typed_in_with_the_enter_key(visit, expo):
    for number in range(6):
        make_project(
            expo.land,
            f"long-{number}",
            content={"title": "A very long title, " * 6 * (number == 0) + str(number)},
        )
    number_tables(expo.boss)
    organizer = visit(expo.organizer, GRID)
    page = organizer.page
    organizer.press("Print score sheets")
    for paper in ["A4", "Letter"]:
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 4
    printed = page.locator(".sheet").first.locator("td strong").all_inner_texts()

    page.goto(GRID)
    page.get_by_label("Judge").select_option("judge")
    tables = [cell.input_value() for cell in page.locator("[name$=project]").all()]
    assert [table for table in tables if table.isdigit()] == [table for table in printed if table]
    page.locator("[name='1.marks.impact']").focus()
    page.keyboard.type("5\n4\n3\nNeat\n\n1\n1\n1\n")
    page.reload()
    assert not expo.round.reviews.exists()
    organizer.check_look()
    organizer.press("Save this sheet")
    said = [(list(r.marks.values()), r.feedback) for r in expo.judge.reviews.order_by("pk")]
    assert said == [([5, 4, 3], "Neat"), ([1, 1, 1], "")]
    expect(page.locator("[name='1.marks.impact']")).to_be_empty()
    page.goto(GRID.replace("type-in/", "marks/?show=paper"))
    organizer.check_look()
    organizer.press("Remove")
    organizer.press("Remove")
    assert expo.judge.reviews.count() == 1
