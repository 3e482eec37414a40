import csv
from collections import Counter
from itertools import chain

from judging.floor.paper import score_sheets
from judging.services.conflicts import settle_conflict
from judging.services.rounds import set_phase, update_round
from tests.factories import make_review
from tests.floor.phones import FLOOR, LOW, Phone, tap, type_in
from tests.world import API, FULL_MARKS, ROUND, Api, body, signed_in

PAGE = "/admin/event/hack/rounds/main/floor/type-in/"
POLISH = {"polish": 2}


def test_sheets_share_out_exactly_the_work_that_is_left(expo):
    update_round(expo.boss, round_id="main", changes={"reviews_per_project": 2})
    phone = Phone(expo, expo.judge)
    done = phone.say("score")["project"]
    sheets = Api(expo.organizer).get(f"{FLOOR}/sheets").json()["results"]
    lists = {sheet["judge"]: [stand["project"] for stand in sheet["stands"]] for sheet in sheets}
    assert lists.pop("sea-judge") == ["buoy"]
    assert done not in lists["judge"]
    assert [len(projects) for projects in lists.values()] == [5, 5, 5]
    assert set(Counter([done, *chain(*lists.values())]).values()) == {2}


def test_a_printed_sheet_has_a_box_for_each_mark_and_later_pages_go_on_from_earlier(expo):
    page = body(signed_in(expo.organizer).get("/admin/event/hack/rounds/main/floor/sheets/"))
    boxes = "<td></td>" * 4
    assert (
        f'<tr><td><strong>9</strong> </td><td><div class="title">Buoy</div></td>{boxes}</tr>'
        in page
    )
    sheets = score_sheets(expo.boss, expo.round)
    assert sheets[0:2] + sheets[2:4] == sheets[0:4]


def test_a_sheet_typed_in_after_the_close_counts_and_is_marked(expo):
    set_phase(expo.boss, round_id="main", phase="closed")
    cells = {f"2.marks.{key}": mark for key, mark in FULL_MARKS.items()}
    for _twice in range(2):
        sheet = {"judge": "walk-in", "2.project": "Table 3", "2.feedback": "Neat", **cells}
        assert signed_in(expo.organizer).post(PAGE, sheet).status_code == 302
    [row] = csv.DictReader(body(Api(expo.organizer).get(f"{API}/scores.csv")).splitlines())
    assert [row[c] for c in ("judge", "project", "impact", "feedback", "on_paper")] == [
        *("walk-in", "mend", "5", "Neat", "True")
    ]
    typed = [entry for entry in expo.log() if entry.action == "floor.typed_in"]
    assert [(entry.actor, entry.data["person"]) for entry in typed] == [
        ("person:organizer", "walk-in")
    ]


def test_a_sheet_with_mistakes_names_each_row_and_saves_none(expo):
    settle_conflict(expo.boss, judge_id="judge", team_id="mend")
    rows = [{"project": name, "marks": FULL_MARKS} for name in ["1", "Kite", "77", "3", "9"]]
    problems = type_in(expo, *rows, {"project": "2", "marks": {"impact": 5}})["errors"]["rows"]
    assert [problem[:5] for problem in problems] == [f"Row {n}" for n in range(2, 7)]
    assert not expo.round.reviews.exists()


def test_the_form_keeps_what_was_typed(expo):
    sheet = {"judge": "judge", "1.project": "77", "1.feedback": "Typed at length"}
    page = body(signed_in(expo.organizer).post(PAGE, sheet))
    assert "Row 1: No project here goes by" in page
    assert 'value="Typed at length"' in page


def test_paper_corrects_paper_but_never_what_the_judge_sent(expo):
    phone = Phone(expo, expo.judge)
    sent, typed = phone.say("score")["project"], phone.at
    assert "in person" in type_in(expo, {"project": sent, "marks": LOW})["detail"]
    for marks in [FULL_MARKS, LOW]:
        assert type_in(expo, {"project": typed, "marks": marks}) == {"changed": 1}
    assert phone.send(tap("score", typed)) == ["held"]
    assert {r.project.external_id: r.marks for r in expo.judge.reviews.all()} == {
        sent: FULL_MARKS,
        typed: LOW,
    }
    assert Api(expo.organizer).get(FLOOR).json()["baseline_in"] == 2


def test_comparisons_are_typed_in_and_corrected(pairwise):
    rows = [{"project": "1", "beat": "2"}, {"project": "3", "beat": "2"}]
    assert [type_in(pairwise, *rows)["changed"] for _twice in range(2)] == [2, 0]
    signed_in(pairwise.organizer).post(PAGE, {"judge": "judge", "1.project": "2", "1.beat": "1"})
    assert {
        (str(c.winner), str(c.loser), c.on_paper) for c in pairwise.round.comparisons.all()
    } == {
        ("Mend", "Loaf", True),
        ("Loaf", "Kite", True),
    }
    assert len(Phone(pairwise, pairwise.judge).finish()) == 5


def rows(world):
    taps = Api(world.organizer).get(f"{FLOOR}/taps?on_paper=true").json()["results"]
    return {tap["id"]: tap["status"] for tap in taps}


def remove(world, row):
    return Api(world.organizer).delete(f"{FLOOR}/taps/{row}").status_code


def marks(world):
    return {review.project.external_id: review.marks for review in world.judge.reviews.all()}


def test_a_row_against_the_wrong_table_can_be_removed_and_leaves_no_work_behind(expo):
    for table, given in [("1", LOW), ("1", FULL_MARKS), ("2", FULL_MARKS)]:
        type_in(expo, {"project": table, "marks": given})
    assert list(rows(expo).values()) == ["undone", "counted", "counted"]
    organizer, listed = signed_in(expo.organizer), PAGE.replace("type-in/", "marks/?show=paper")
    page = body(organizer.get(listed))
    assert (page.count("Does not count"), page.count('name="remove"')) == (1, 2)
    assert "A later row replaced it." in page
    assert [remove(expo, list(rows(expo))[1]) for _twice in range(2)] == [204, 204]
    assert marks(expo) == {"loaf": FULL_MARKS}
    assert Api(expo.organizer).get(FLOOR).json()["baseline_in"] == 1
    assert type_in(expo, {"project": "1", "marks": LOW}) == {"changed": 1}


def test_removing_a_row_leaves_an_assignment_and_what_the_judge_has_said_since(expo):
    for project in (expo.kite, expo.loaf):
        make_review(expo.round, expo.judge, project)
    type_in(expo, {"project": "1", "marks": LOW}, {"project": "2", "marks": LOW})
    Api(expo.judge).put(f"{ROUND}/reviews/loaf", {"marks": FULL_MARKS})
    assert [remove(expo, row) for row in rows(expo)] == [204, 409]
    assert marks(expo) == {"kite": {}, "loaf": FULL_MARKS}


def test_a_comparison_from_paper_can_be_removed(pairwise):
    for better, other in ["12", "21", "13"]:
        type_in(pairwise, {"project": better, "beat": other})
    assert list(rows(pairwise).values()) == ["undone", "counted", "counted"]
    remove(pairwise, list(rows(pairwise))[1])
    assert [str(comparison.loser) for comparison in pairwise.round.comparisons.all()] == ["Mend"]


def test_paper_gives_a_mark_that_was_added_or_comes_from_a_sheet_without_it(expo):
    by_phone = Phone(expo, expo.judge).say("score")["project"]
    on_paper = "kite" if by_phone != "kite" else "loaf"
    expo.add_criterion()
    expo.round.refresh_from_db()
    assert type_in(expo, {"project": on_paper, "marks": LOW}) == {"changed": 1}
    [sheet] = (sheet for sheet in score_sheets(expo.boss, expo.round)[:] if sheet.judge == "judge")
    assert [stand.project for stand in sheet.stands[:2]] == [by_phone, on_paper]

    assert "in person" in type_in(expo, {"project": by_phone, "marks": LOW | POLISH})["detail"]
    completing = (
        {"project": by_phone, "marks": POLISH},
        {"project": on_paper, "marks": LOW | POLISH},
    )
    assert type_in(expo, *completing) == {"changed": 2}
    assert marks(expo) == {by_phone: FULL_MARKS | POLISH, on_paper: LOW | POLISH}
    assert [remove(expo, row) for row in list(rows(expo))[1:]] == [204, 204]
    assert marks(expo) == {by_phone: FULL_MARKS, on_paper: LOW}


def test_the_grid_starts_from_the_tables_that_were_printed_whatever_has_happened_since(expo):
    sheets = Api(expo.organizer).put(f"{FLOOR}/sheets").json()["results"]
    printed = {sheet["judge"]: [stand["table"] for stand in sheet["stands"]] for sheet in sheets}
    Phone(expo, expo.judge).finish()
    assert signed_in(expo.organizer).get(PAGE).context["printed"] == printed
    assert len(printed["judge"]) == 8
