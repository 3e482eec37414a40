"""Phones, desks and paper in one round."""

from judging.services.assignments import assign_reviews
from judging.services.reviews import save_review
from judging.services.rounds import update_round
from tests.floor.phones import FLOOR, LOW, Phone, live, tap, type_in
from tests.world import API, FULL_MARKS, ROUND, Api


def at_a_desk(world, project, **said):
    save_review(world.access(world.judge), round_id="main", project_id=project, marks=LOW, **said)


def assign_everything(world):
    update_round(world.boss, round_id="main", changes={"reviews_per_project": 3})
    assign_reviews(world.boss, round_id="main")


def test_a_review_from_a_desk_counts_on_the_floor_at_once(expo):
    assign_everything(expo)
    phone = Phone(expo, expo.judge)
    at_a_desk(expo, done := phone.at)
    phone.send()
    assert done not in phone.route
    assert phone.send(tap("score", done)) == ["held"]
    assert expo.judge.reviews.submitted().get().marks == LOW
    phone.say("score")
    now = live(expo)
    assert (now["baseline_in"], now["zones"][0]["judges"]) == (2, 1)
    assert Api(expo.organizer).get(f"{FLOOR}/judges").json()["results"][0]["seen"] == 2


def test_marks_without_words_keep_those_of_a_draft(expo):
    assign_everything(expo)
    phone = Phone(expo, expo.judge)
    at_a_desk(expo, phone.at, feedback="Read beforehand", comment="Ask about tests", submit=False)
    phone.say("score", feedback="", comment="They have some")
    review = expo.judge.reviews.submitted().get()
    assert review.marks == FULL_MARKS
    assert (review.feedback, review.comment) == ("Read beforehand", "They have some")


def test_correcting_a_mark_from_paper_keeps_its_feedback(expo):
    type_in(expo, {"project": "1", "marks": FULL_MARKS, "feedback": "Neat"})
    type_in(expo, {"project": "1", "marks": LOW})
    assert list(expo.round.reviews.values_list("marks", "feedback")) == [(LOW, "Neat")]


def test_typing_in_a_sheet_does_not_disturb_the_judges_phone(pairwise):
    phone = Phone(pairwise, pairwise.judge)
    first = phone.vote()["project"]
    one, other = sorted({"kite", "loaf", "mend", "nest"} - {first, phone.at})[:2]
    type_in(pairwise, {"project": one, "beat": other})
    here = phone.vote()["project"]
    assert phone.told["previous"]["project"] == here
    assert {one, other}.isdisjoint(phone.finish())


def test_a_table_is_named_as_the_sheet_prints_it(expo):
    tables = [{"project": p, "table": "1", "zone": z} for p, z in [("kite", "A"), ("loaf", "B")]]
    Api(expo.organizer).post(f"{API}/tables", {"tables": tables})
    type_in(expo, {"project": "1 A", "marks": LOW}, {"project": "b 1", "marks": LOW})
    assert sorted(map(str, (r.project for r in expo.round.reviews.all()))) == ["Kite", "Loaf"]


def test_projects_are_visited_again_for_an_excluded_judge(pairwise):
    Phone(pairwise, pairwise.judge).finish()
    assert live(pairwise)["baseline_in"] == 8
    exclusion = {"judge": "judge", "reason": "Tapped at random"}
    made = Api(pairwise.organizer).post(f"{ROUND}/exclusions", exclusion).json()
    assert live(pairwise)["baseline_in"] == 0
    Api(pairwise.organizer).delete(f"{ROUND}/exclusions/{made['id']}")
    assert (live(pairwise)["baseline_in"], Phone(pairwise, pairwise.judge).state) == (8, "done")
