import csv
from collections import Counter
from itertools import chain

from judging.floor.paper import score_sheets
from judging.services.conflicts import settle_conflict
from judging.services.rounds import set_phase, update_round
from tests.floor.phones import FLOOR, LOW, Phone, tap, type_in
from tests.world import API, FULL_MARKS, Api, body, signed_in

PAGE = "/admin/event/hack/rounds/main/floor/type-in/"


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
    assert f"<tr><td><strong>9</strong> </td><td>Buoy</td>{'<td></td>' * 4}</tr>" in page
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
