from playwright.sync_api import expect

from judging.models import Review
from tests.floor import conftest
from tests.judging.scoring_forms import ANSWERS, FAIR, MARKS, use
from tests.live.test_floor_in_a_browser import Phone
from tests.live.test_the_phone_in_a_browser import badge

expo = conftest.expo


def answer(page):
    page.get_by_role("combobox", name="Safe").select_option("Yes")
    page.get_by_role("combobox", name="Medal").select_option("Gold")
    page.get_by_role("textbox", name="Strengths").fill(ANSWERS["strengths"])
    page.get_by_role("textbox", name="Doubts").fill(ANSWERS["doubts"])


def stored():
    return list(Review.objects.submitted().values_list("marks", "answers"))


def test_an_organizer_adds_points_and_a_question(visit, world):
    world.round.reviews.all().delete()
    organizer = visit(world.organizer, "/admin/event/hack/rounds/main/rubric/")
    page = organizer.page
    first, added = (page.get_by_role("group", name=f"Criterion {n}") for n in (1, 4))
    page.get_by_label("Add the marks up as points").check()
    first.get_by_label("Highest mark").fill("90")
    first.get_by_label("In steps of").fill("0.5")
    added.get_by_label("Criterion", exact=True).fill("Medal")
    added.get_by_label("Judges give").select_option("A choice")
    expect(added.get_by_label("Weight")).to_be_hidden()
    added.get_by_label("Choices").fill("Gold\nSilver")
    added.get_by_label("Show it to the team").check()
    organizer.check_look()
    organizer.press("Save rubric")
    world.round.refresh_from_db()
    rubric = world.round.rubric
    assert (rubric.out_of, rubric.criteria[0].step) == (100, 0.5)
    assert [(list(q.options), q.for_team) for q in rubric.questions] == [(["Gold", "Silver"], True)]


def test_a_judge_types_halves_and_a_penalty_and_sees_the_total(visit, world):
    use(world, FAIR, points=True)
    judge = visit(world.judge, "/events/hack/judge/main/kite/")
    page = judge.page
    expect(page.get_by_role("spinbutton").first).to_be_focused()
    for key in [*"55.5", "Tab", *"19", "Tab", *"-0.5", "2"]:
        page.keyboard.press(key)
    expect(page.locator(".total")).to_have_text("Total: 93 of 100")
    answer(page)
    judge.check_look()
    page.reload()
    expect(page.locator(".total")).to_have_text("Total: 93 of 100")
    judge.press("Submit and go to next")
    assert stored() == [(MARKS, ANSWERS)]


def test_a_phone_takes_the_whole_form_offline(visit, expo):
    use(expo, FAIR, points=True)
    phone = visit(None, badge(expo, expo.walk_in), Phone)
    page = phone.page
    phone.title()
    phone.check_look()
    phone.go_offline()
    for name, mark in [("Method", "55.5"), ("Poster", "19")]:
        page.get_by_role("group", name=name).get_by_role("spinbutton").fill(mark)
    for name, mark in [("Penalty", "-0.5"), ("Confidence", "2")]:
        page.get_by_role("group", name=name).get_by_label(mark, exact=True).check()
    answer(page)
    expect(page.locator(".total")).to_have_text("Total: 93 of 100")
    phone.tap("Submit and go to next")
    expect(page.locator(".total")).to_have_text("Total: 0 of 100")
    assert stored() == []
    with page.expect_response("**/walk"):
        phone.go_offline(False)
    assert stored() == [(MARKS, ANSWERS)]
