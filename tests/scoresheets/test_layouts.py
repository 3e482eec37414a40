import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.errors import BadFile
from judging.engine import analyse
from tests.scoresheets.reading import marks, read, refusal
from tests.scoresheets.samples import EVENT, REVIEWS, project, workbook

EXPECTED = {
    ("Ines", "Buoy"): {"Craft": 5, "Idea": 4},
    ("Ines", "Anchor"): {"Craft": 3, "Idea": 2},
    ("Omar", "Buoy"): {"Craft": 4, "Idea": 4},
    ("Omar", "Anchor"): {"Craft": 2, "Idea": 1},
}
HEADER, BODY = REVIEWS.split("\n", 1)
PER_MARK = "".join(
    f"{judge},{entry},{key},{mark}\n"
    for (judge, entry), given in EXPECTED.items()
    for key, mark in given.items()
)
SAME = {
    "a row per review": REVIEWS,
    "a row per mark": "judge,project,criterion,score\n" + PER_MARK,
    "criteria called categories": "Reviewer,Entry,Category,Points\n" + PER_MARK,
    "totals among the marks": f"judge,project,criterion,score\n{PER_MARK}Ines,Buoy,Total,9\n",
    "a grid with criteria": "Project,Criterion,Ines,Omar\n"
    "Buoy,Craft,5,4\nBuoy,Idea,4,4\nAnchor,Craft,3,2\nAnchor,Idea,2,1\n",
    "a title above": "Harbour Hack scores\n\n" + REVIEWS,
    "export details above": "Project,Harbour Hack\nExported,today\n" + REVIEWS,
    "group names above": "Who,,Marks,\n" + REVIEWS,
    "units below the headings": f"{HEADER}\n,,points,points\n{BODY}",
    "a totals row": REVIEWS + "Total,,14,11\n",
    "a code fence": f"```csv\n{REVIEWS}```\n",
    "a separator hint": "sep=;\n" + REVIEWS.replace(",", ";"),
    "pasted twice": REVIEWS + REVIEWS,
    "question text": "What is your name?,Which team are you judging?,Rate [Craft],Rate [Idea]\n"
    + BODY,
    "a workbook": workbook(Scores=[line.split(",") for line in REVIEWS.splitlines()]),
    "other numbers": f"ID,{HEADER},Team size,Total,Unnamed: 6\n"
    + "".join(f"{n},{line},3,9,{n}\n" for n, line in enumerate(BODY.splitlines())),
}


@pytest.mark.parametrize("way", SAME)
def test_the_same_reviews_are_found_however_they_are_laid_out(way):
    assert marks(SAME[way]) == EXPECTED


@pytest.mark.parametrize(
    "grid",
    [
        "Project,Ines,Max,Average\nBuoy,5,4,4.5\nAnchor,3,,3\nAverage,4,4,\n",
        "Project,Ines,Max,Score\nBuoy,5,4,9\nAnchor,3,,3\n",
        ",Ines,Max\nBuoy,5,4\nAnchor,3,\n",
        "Judge,Buoy,Anchor\nInes,5,3\nMax,4,\n",
    ],
)
def test_a_grid_has_a_review_in_each_filled_cell(grid):
    assert marks(grid) == {
        ("Ines", "Buoy"): {"score": 5},
        ("Max", "Buoy"): {"score": 4},
        ("Ines", "Anchor"): {"score": 3},
    }


def test_a_project_that_nobody_scored_is_still_listed():
    grid = "Project,Ines,Omar\nBuoy,5,4\nAnchor,,\n* a footnote\n"

    assert read(grid).panel.projects == ["Buoy", "Anchor"]


def test_the_order_of_columns_does_not_choose_the_common_scale():
    sheet = read("judge,project,Impact (1-10),Craft (1-5)\na,x,9,4\n")

    assert analyse(sheet.panel)["model"]["scale"] == {"low": 1, "high": 5}


def test_unknown_headings_are_listed_with_the_options_that_settle_them():
    sheet = "Wer,Was,Craft,Idea\n" + BODY

    assert refusal(sheet).splitlines()[:3] == [
        "No column is known to hold “Project”. Which is it?",
        '"Wer" ("Ines", "Ines", "Omar" …): --project \'#1\'',
        '"Was" ("Buoy", "Anchor", "Buoy" …): --project \'#2\'',
    ]
    assert marks(sheet, judge="wer", project="2") == EXPECTED


def test_reviews_with_an_unknown_judge_column_are_not_mistaken_for_a_grid():
    assert "--judge '#1'" in refusal("Who,Project,Craft,Idea\n" + BODY)


def test_a_column_called_score_is_the_review_and_the_rest_are_said_to_be_unused():
    sheet = read("judge,project,minutes,score,,\na,x,12,4,1,\nb,x,7,5,2,\n")

    assert [review.marks for review in sheet.panel.reviews] == [{"score": 4}, {"score": 5}]
    assert 'Not used: "minutes", "Column 5"' in sheet.reading


def test_an_address_identifies_a_judge_and_a_number_a_project():
    sheet = read(
        "Email,Your name,Table,Project,Category,Score\n"
        "ines@example.org,Ines,1,Buoy,Sea,4\n"
        "INES@example.org,Ines Roy,Table 2,Buoy,Land,3\n"
        "omar@example.org,Omar,01,buoy,Sea,5\n"
    )

    assert [(review.judge, review.project) for review in sheet.panel.reviews] == [
        ("ines@example.org", "1"),
        ("ines@example.org", "Table 2"),
        ("omar@example.org", "1"),
    ]
    assert sheet.names.judge("ines@example.org") == "Ines Roy"
    assert sheet.names.projects == {"1": "Buoy", "Table 2": "Buoy"}
    assert sheet.panel.tracks == {"1": "Sea", "Table 2": "Land"}
    assert 'Row 4: "01" is read as "1".' in sheet.warnings


@pytest.mark.parametrize(
    ("content", "choices", "expected"),
    [
        ("// Spring\n" + json.dumps(EVENT, indent=1), {}, "The file is not JSON"),
        (HEADER, {}, "There is nothing below the headings in row 1."),
        (BODY, {}, "The file has no headings. Add a row"),
        (REVIEWS, {"judge": "chef"}, 'Judge: "chef" is not one of "Judge", "Project"'),
        (REVIEWS, {"scores": "e"}, '--scores: "e" could be any of "Judge", "Project", "Idea"'),
        (REVIEWS, {"judge": "craft", "scores": "craft"}, '"Craft" is chosen for two things'),
        (REVIEWS, {"header_row": 9}, "--header-row: row 9 is empty."),
        (REVIEWS.replace("Idea", "Craft"), {}, 'Several columns of marks are headed "Craft"'),
        ("judge,project,score\na,x,\n", {}, "No column is known to hold marks"),
        ("Mu,Sigma Squared,Name\n1,2,Urn\n", {}, "from Gavel. It holds no marks"),
    ],
)
def test_a_sheet_that_cannot_be_mapped_says_why(content, choices, expected):
    assert expected in refusal(content, **choices)


def test_an_event_file_brings_its_names_tracks_and_duplicates():
    again = project("p3", "Buoy", "m1", 12)
    document = json.dumps(EVENT | {"projects": [*EVENT["projects"], again]})

    sheet = read(document.encode("utf-16"), weights="idea=3", scale="1-10")

    assert (sheet.name, sheet.names.judge("j2")) == ("Harbour Hack", "Omar Sy")
    assert (sheet.panel.tracks["p2"], sheet.panel.duplicates) == ("t1", {"p3": "p1"})
    assert [(c.key, c.weight, c.high) for c in sheet.panel.criteria] == [
        ("craft", 1, 5),
        ("idea", 3, 5),
    ]
    assert "--scale does not apply to a DOGFOOD file." in sheet.warnings


pairs = st.tuples(st.sampled_from(["Ines", "Omar", "Pia"]), st.sampled_from(["Buoy", "Anchor"]))


@given(st.dictionaries(pairs, st.integers(0, 20).map(lambda n: n / 2), min_size=1), st.booleans())
def test_a_list_and_a_grid_of_any_scores_give_the_same_reviews(scores, continental):
    judges, projects = (sorted(set(side)) for side in zip(*scores, strict=True))
    as_list = [["judge", "project", "score"], *([*pair, mark] for pair, mark in scores.items())]
    as_grid = [
        ["project", *judges],
        *([entry, *(scores.get((judge, entry), "") for judge in judges)] for entry in projects),
    ]

    for rows in (as_list, as_grid):
        text = "\n".join(",".join(map(str, row)) for row in rows)
        saved = text.replace(",", ";").replace(".", ",") if continental else text
        columns = ",".join(f"#{n}" for n in range(2 + (rows is as_list), len(rows[0]) + 1))
        assert marks(saved, scores=columns, zeros="marks") == {
            pair: {"score": mark} for pair, mark in scores.items()
        }


headings = st.sampled_from(
    ["judge", "project", "title", "category", "criterion", "score", "A (1-5)", "B 0%", "total", ""]
)
typed = st.sampled_from(["a", "A", "b", "1", "4", "44", "-2", "N/A", "", "Total", "1e999", '"4,5"'])


@given(st.lists(headings, max_size=4), st.lists(st.lists(typed, max_size=7), max_size=8))
def test_any_sheet_gives_a_refusal_or_complete_reviews_within_the_scale(more, rows):
    text = "\n".join(",".join(row) for row in [["judge", "project", *more], *rows])
    try:
        panel = read(text, skip_invalid=True, repeats="last").panel
    except BadFile:
        return
    assert len({(review.judge, review.project) for review in panel.reviews}) == len(panel.reviews)
    for review in panel.reviews:
        assert review.project in panel.projects
        assert all(c.low <= review.marks[c.key] <= c.high for c in panel.criteria)
