"""Files in the layouts that organizers really bring."""

import json

import pytest

from judging.scoresheets.results import SheetResults
from tests.scoresheets.reading import marks, means, question, read, refusal
from tests.shared import shared_file


def outside(name):
    return shared_file(name).read_bytes()


def test_a_real_events_marks_with_its_weights_give_its_published_review_scores():
    sheet = read(outside("data/hackdc2025.criteria.csv"), weights="impact=20,novelty=20,*=15")

    scores = {
        (r.judge, r.project): sum(r.marks[c.key] * c.weight for c in sheet.panel.criteria) / 100
        for r in sheet.panel.reviews
    }
    published = marks(outside("data/hackdc2025.csv"))
    assert scores == pytest.approx({pair: given["score"] for pair, given in published.items()})
    assert ["no mark for" in warning for warning in sheet.warnings] == [True]


def test_a_forms_download_raises_the_repeat_the_blank_and_the_mismatch():
    data = outside("samples/google_forms_download.csv")

    mismatch, repeat, blank = refusal(data).splitlines()
    assert mismatch.startswith("Row 7:")
    assert "in rows 2, 6" in repeat
    assert blank.startswith("Row 4:")
    settled = marks(data, repeats="last", skip_invalid=True)
    assert [list(given.values()) for given in settled.values()] == [[4, 4, 5], [3, 3, 4], [5, 4, 4]]


def test_a_responses_sheet_raises_the_slip_and_ignores_its_formula_column():
    data = outside("samples/google_sheets_responses.csv")

    assert '"44"' in refusal(data)
    sheet = read(data, skip_invalid=True)
    assert [(c.low, c.high) for c in sheet.panel.criteria] == [(1, 5), (1, 5), (1, 10)]
    assert [list(r.marks.values()) for r in sheet.panel.reviews] == [
        [4, 3, 9],
        [3, 3, 7],
        [5, 4, 8],
    ]


def test_a_continental_grid_has_seven_scores_a_conflict_and_a_blank():
    sheet = read(outside("samples/panel_matrix_semicolon.csv"))

    assert [review.marks["score"] for review in sheet.panel.reviews] == [4.5, 3, 2, 3, 5, 4, 4.5]
    assert sum('("COI")' in warning for warning in sheet.warnings) == 1
    assert "Empty cells, which are reviews not given and never zeros: 1" in sheet.reading


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("devpost_a_per_project", "Devpost"),
        ("devpost_c_older_no_pii", "Devpost"),
        ("gavel_items_export", "Gavel"),
        ("jury_projects_export", "Jury"),
    ],
)
def test_an_export_that_holds_no_marks_is_recognised(name, program):
    assert program in refusal(outside(f"samples/{name}.csv"))


def test_gavels_decisions_have_an_unbeaten_project_and_one_that_was_never_compared():
    sheet = read(
        outside("samples/gavel_decisions_export.csv"),
        project_list=outside("samples/gavel_items_upload.csv"),
        judge_list=outside("samples/gavel_judges_upload.csv"),
    )

    best, *_others, last = SheetResults(sheet, "").rows()
    assert len(sheet.panel.duels) == 9
    assert (best["title"], best["raw"]) == ("Mend It", 1)
    assert (last["title"], last["rank"]) == ("Oar Score", None)


def test_jurys_rankings_are_two_lists_of_tables():
    sheet = read(outside("samples/jury_rankings_export.csv"))

    assert [(duel.judge[0], duel.winner, duel.loser) for duel in sheet.panel.duels] == [
        ("B", "3", "1"),
        ("B", "3", "4"),
        ("B", "1", "4"),
        ("C", "3", "4"),
    ]


RANKED = """formula-zero expertise-as-mark zero-filled-grid criterion-heading number-per-division
own-export-excluded own-export-criterion qualified-heading outcome-column lower-is-better
joined-headings chosen-columns"""


@pytest.mark.parametrize("name", [*(f"{name}.csv" for name in RANKED.split()), "merged-cells.xlsx"])
def test_a_file_that_was_once_misread_gives_its_right_result(name):
    right = json.loads(outside("samples/misread/expected.json"))[name]
    results = SheetResults(read(data := outside(f"samples/misread/{name}")), "")
    counts = results.report["model"]["counts"]
    found = {
        **counts,
        "raw": means(data) if "raw" in right else None,
        "first": results.rows()[0]["title"],
    }
    checked = right.keys() - {"command", "note", "may_ask"}
    assert {key: found[key] for key in checked} == {key: right[key] for key in checked}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("assignments-as-marks", "which judge is assigned"), ("packed-reviews", "one in each cell")],
)
def test_a_file_with_no_marks_to_read_says_so_and_suggests_none(name, cause):
    asked = question(outside(f"samples/misread/{name}.csv"))
    assert (cause in asked.text, asked.answers) == (True, {})


@pytest.mark.parametrize(
    ("name", "reviews"),
    [("skating", 15526), ("raters/vqeg-525-high", 6300), ("lme4/penicillin", 144)],
)
def test_real_panels_are_read_whole_with_no_question(name, reviews):
    assert len(marks(outside(f"data/{name}.csv"))) == reviews
