import csv
import json
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from audit.models import Chain, Entry
from audit.verification import first_break
from evenhand.certificates.evidence import evidence_of
from evenhand.lifecycle.services import clone_event
from judging.inputs import analyse
from judging.models import Criterion, RankingRun, Review, Rubric
from judging.modes import gather_inputs
from judging.services.rounds import add_round
from tests.archives import zips
from tests.floor.phones import Phone, tap, type_in
from tests.imports.files import load
from tests.judging.scoring_forms import ANSWERS, FAIR, GRANTS, MARKS, review, use
from tests.scoresheets.reading import read
from tests.world import API, ROUND, Api, World, body, signed_in

RUBRIC = f"{ROUND}/rubric"
WEAK = {"method": 30, "poster": 10, "penalty": 0, "confidence": 3}


@pytest.fixture
def fair(world):
    world.criteria = use(world, FAIR, points=True)
    return world


@pytest.fixture
def judged(fair):
    for judge in (fair.judge, fair.peer):
        review(judge, "kite", answers=ANSWERS)
        review(judge, "loaf", WEAK)
    return fair


def revise(world, **body):
    return Api(world.organizer).put(RUBRIC, {"criteria": world.criteria, **body})


def publish(world):
    number = Api(world.organizer).post(f"{ROUND}/runs").json()["number"]
    assert Api(world.organizer).post(f"{ROUND}/runs/{number}/publish").status_code < 300


def raw_scores(inputs):
    return [(row["id"], row["raw"]) for row in analyse(inputs)["projects"] if row["rank"]]


def test_a_plain_rubric_gives_the_inputs_and_the_integers_that_it_always_did(world):
    inputs = gather_inputs(world.round)
    assert (
        json.dumps(inputs["criteria"][0]) == '{"key": "impact", "weight": 1.0, "low": 1, "high": 5}'
    )
    assert ("points" in inputs, "out_of" in analyse(inputs)["model"]) == (False, False)
    sent = review(world.judge, "mend", {"impact": 5.0, "execution": "4", "originality": 3}).json()
    assert [type(mark) for mark in sent["marks"].values()] == [int] * 3
    assert '"low":1,"high":5' in body(Api().get(RUBRIC))


@given(st.data(), st.sampled_from([1, 5, 10, 25, 50, 100]), st.integers(1, 8))
def test_the_score_of_a_rubric_of_points_is_exactly_its_total(data, step, count):
    criteria, marks, total = [], {}, 0
    for key in map(str, range(count)):
        low, steps = data.draw(st.integers(-999, 999)), data.draw(st.integers(1, 200))
        mark, weight = low + step * data.draw(st.integers(0, steps)), data.draw(st.integers(1, 3))
        scale = {"low": low / 100, "high": (low + step * steps) / 100, "step": step / 100}
        criteria.append(Criterion(key, key, weight=weight, **scale))
        marks[key], total = mark / 100, total + weight * mark
        assert criteria[-1].has_mark(marks[key])
    assert Rubric.of(criteria, points=True).scores([marks]) == [total / 100]


def test_pages_show_the_total_out_of_the_best(judged):
    publish(judged)
    for who, path in [
        (judged.judge, "/events/hack/judge/"),
        (judged.judge, "/events/hack/judge/main/mend/"),
        (judged.organizer, "/admin/event/hack/rounds/main/runs/1/"),
        (judged.participant, "/events/hack/scorecard/"),
        (judged.organizer, "/admin/judging/review/?event=hack"),
    ]:
        assert "93 of 100" in body(signed_in(who).get(path)), path
    assert str(judged.round.rubric) == "Method 60 points, Poster 40 points, Penalty -2 points"


@pytest.mark.parametrize("mark", [55.25, 60.5, -0.5, 1e300, True, "NaN", None])
def test_a_mark_off_the_steps_is_refused(fair, mark):
    assert review(fair.judge, "kite", MARKS | {"method": mark}).status_code == 400
    assert not fair.round.reviews.started().exists()


@pytest.mark.parametrize("answers", [{"safe": "maybe"}, {"medal": "Tin"}, {"method": "60"}])
def test_an_answer_that_was_not_offered_is_refused(fair, answers):
    errors = review(fair.judge, "kite", answers=answers).json()["errors"]
    assert list(errors) == [f"answers.{key}" for key in answers]


@pytest.mark.parametrize(
    ("criteria", "message"),
    [
        ([{"label": "A", "step": 3}], "whole steps"),
        ([{"label": "A", "step": 0}], "whole steps"),
        ([{"label": "A", "step": 0.001}], "two decimals"),
        ([{"label": "A", "high": 1e12}], "1,000,000"),
        ([{"label": "A", "weight": 0}, {"label": "B", "kind": "text"}], "At least one"),
        ([{"label": "A"}, {"label": "B", "kind": "choice", "choices": "Only"}], "between 2 and"),
        (GRANTS, "more points are always better"),
    ],
)
def test_a_form_that_cannot_be_scored_is_refused(fair, criteria, message):
    assert message in revise(fair, criteria=criteria).json()["detail"]


def test_the_lowest_marks_win_and_stay_as_they_were_given(world):
    [merit] = use(world, GRANTS)
    for judge in (world.judge, world.peer):
        review(judge, "kite", {"merit": 7})
        assert review(judge, "loaf", {"merit": 2}).json()["marks"] == {"merit": 2}
    assert raw_scores(gather_inputs(world.round)) == [("loaf", 8), ("kite", 3)]
    world.criteria = [merit | {"lower_is_better": False}]
    assert list(revise(world).json()["errors"]) == ["reason"]
    revise(world, reason="Ticked by mistake")
    amended = world.round.amendments.values_list("before", "after")
    assert list(amended) == [("Merit 100% (lower is better)", "Merit 100%")]


def test_what_does_not_count_reaches_no_ranking_and_no_answer_reaches_the_log(judged):
    publish(judged)
    inputs = evidence_of(RankingRun.objects.get())["inputs"]
    assert {key for *_ids, marks in inputs["reviews"] for key in marks} == {
        "method",
        "poster",
        "penalty",
    }
    assert raw_scores(inputs) == [("kite", 93), ("loaf", 50)]
    logged = [
        entry.data for entry in Entry.objects.filter(action="review.submitted").order_by("pk")
    ]
    marks = MARKS | {"method": "55.5", "penalty": "-0.5"}
    assert logged[0] == {"round": "main", "project": "kite", "marks": marks}
    assert first_break(Chain.objects.get(key=judged.event.chain)) is None


def test_a_team_sees_its_total_and_only_what_was_meant_for_it(judged):
    publish(judged)
    [card] = Api(judged.participant).get(f"{API}/my/scorecards").json()["results"]
    assert card["feedback"] == ["Medal: Gold\n\nStrengths: Good controls"] * 2
    assert [row["label"] for row in card["criteria"]] == ["Method", "Poster", "Penalty", "Total"]
    assert card["criteria"][-1] == {"label": "Total", "high": 100, "mean": 93, "everyone": 71.5}


def test_answers_written_for_the_panel_stay_there_when_the_question_is_opened(judged):
    judged.criteria[-1]["for_team"] = True
    assert revise(judged).json()["criteria"][-1]["key"] == "doubts-2"
    publish(judged)
    assert "A parent?" not in body(Api(judged.participant).get(f"{API}/my/scorecards"))
    assert "A parent?" in body(Api(judged.organizer).get(f"{API}/scores"))


def test_a_panel_that_meets_reads_every_answer_and_the_totals(judged):
    chair = Api(judged.organizer)
    chair.put(f"{ROUND}/phase", {"phase": "closed"})
    assert chair.put(f"{ROUND}/meeting").status_code < 300
    page = body(signed_in(judged.peer).get("/events/hack/meeting/main/"))
    assert (page.count("Doubts:</span> A parent?"), page.count("93 of 100")) == (2, 3)


def test_a_new_question_sends_no_review_back_and_needs_no_reason(judged):
    judged.criteria.append({"label": "Press", "kind": "yes_no"})
    assert revise(judged).json()["points"] is True
    assert Api(judged.judge).get(f"{ROUND}/reviews/kite").json()["done"] is True


def test_a_changed_answer_is_kept_in_the_history(judged):
    revised = review(judged.judge, "kite", answers={"safe": "no", "doubts": ""}).json()
    assert (revised["answers"], revised["history"][0]["answers"]) == ({"safe": "no"}, ANSWERS)


def test_further_rounds_and_copies_start_with_the_whole_form(fair):
    boss, later = fair.access(fair.admin), timezone.now() + timedelta(days=30)
    copy = clone_event(boss, slug="again", name="Again", submissions_close=later)
    for round in (add_round(boss, values={"name": "Final"}), copy.rounds.get()):
        assert (round.rubric.items, round.rubric.points) == (fair.round.rubric.items, True)


def test_a_sheet_of_paper_takes_halves_and_the_first_letters_of_a_choice(fair):
    cells = {f"1.marks.{key}": mark for key, mark in MARKS.items()}
    cells |= {"judge": "judge", "1.project": "Kite", "1.answers.safe": "Y"}
    client, path = signed_in(fair.organizer), "/admin/event/hack/rounds/main/floor/type-in/"
    assert "Choose one of: Gold" in body(client.post(path, cells | {"1.answers.medal": "s"}))
    assert client.post(path, cells | {"1.answers.medal": "silver"}).status_code == 302
    assert Review.objects.submitted().get().answers == {"safe": "yes", "medal": "Silver"}
    type_in(fair, {"project": "kite", "marks": MARKS, "answers": {"medal": "g"}})
    stored = Review.objects.submitted().get()
    assert (stored.score, stored.answers) == (93, {"safe": "yes", "medal": "Gold"})


def test_revising_on_stage_keeps_the_answers_that_were_left_blank(fair):
    for change in ({"order": ["kite", "loaf", "mend", "buoy"]}, {"current": "kite"}):
        Api(fair.organizer).put(f"{ROUND}/stage", change)
    phone = Phone(fair, fair.judge)
    phone.say("score", marks=WEAK, answers=ANSWERS)
    again = tap("score", "kite", marks=MARKS, answers={"safe": "no", "doubts": ""})
    assert (phone.send(again), phone.told["points"]) == (["counted"], 100)
    stored = Review.objects.submitted().get()
    assert (stored.score, stored.answers) == (93, ANSWERS | {"safe": "no"})


def test_an_archive_holds_the_form_and_its_answers(db):
    with zips.elsewhere():
        world = World()
        use(world, FAIR, points=True)
        for judge in (world.judge, world.peer):
            review(judge, "kite", answers={"safe": "no"})
            review(judge, "kite", answers=ANSWERS)
        review(world.judge, "kite", answers={"doubts": "Unsent"}, submit=False)
        publish(world)
        data = zips.export(world.event)
    assert zips.export(zips.restore(data).event) == data
    assert [(r.score, r.answers) for r in Review.objects.submitted()] == [(93, ANSWERS)] * 2


def test_the_export_has_every_item_and_comes_back_whole(judged):
    data = Api(judged.organizer).get(f"{API}/scores.csv").getvalue()
    row = next(csv.DictReader(data.decode("utf-8-sig").splitlines()))
    given = {key: str(value) for key, value in (MARKS | ANSWERS).items()}
    assert {key: row[key] for key in given} == given
    assert (read(data).panel.points, float(row["score"])) == (True, 93)

    warnings = load(data, event="fresh")["warnings"]
    assert any("confidence" in text and "doubts" in text for text in warnings)
    fresh = Review.objects.filter(round__event__slug="fresh")
    assert sorted(stored.score for stored in fresh) == [50, 50, 93, 93]
    assert [c.step for c in fresh[0].round.rubric.criteria] == [0.5, 1, 0.5]

    judged.round.reviews.all().delete()
    assert not any("left out" in text for text in load(data, event="hack")["warnings"])
    back = judged.round.reviews.filter(project=judged.kite).values_list("marks", "answers")
    assert list(back) == [(MARKS, ANSWERS)] * 2


@pytest.mark.parametrize(
    ("turned", "heading", "stored"),
    [
        (True, "Merit", 2),
        (True, "Merit (1-9) (lower is better)", 2),
        (True, "Merit (1-9) (higher is better)", 8),
        (False, "Merit (1-9) (lower is better)", 8),
    ],
)
def test_an_import_turns_marks_only_if_it_runs_the_other_way(world, turned, heading, stored):
    use(world, [GRANTS[0] | {"lower_is_better": turned}])
    sheet = f"judge id,project id,{heading}\njudge,kite,2\njudge,loaf,6\npeer,kite,2\npeer,loaf,7\n"
    load(sheet.encode(), event="hack")
    marks = world.round.reviews.filter(project=world.kite).values_list("marks", flat=True)
    assert list(marks) == [{"merit": stored}] * 2
