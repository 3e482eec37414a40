import pytest

from judging.scoresheets.cells import NotAMark, read_marks
from judging.scoresheets.headings import read_heading
from tests.scoresheets.reading import marks, read, refusal
from tests.scoresheets.samples import REVIEWS


@pytest.mark.parametrize(
    ("texts", "meaning"),
    [
        (["4", "4.0", "4,0", "４", "+4", "4e0", "4 - Good", "4 (good)", "4 stars"], 4),
        (["-1.5", "−1,5"], -1.5),
        (["", "N/A", "n/a", "COI", "—", "NaN"], NotAMark.ABSENT),
        (["3-4", "4/5", "about 4", "#VALUE!", "inf", "1e999", "4_0", "4.5."], NotAMark.UNREADABLE),
        (["1,250"], NotAMark.AMBIGUOUS),
        (["1,250", "1,25"], 1.25),
    ],
)
def test_what_a_typed_cell_means(texts, meaning):
    assert read_marks(texts) == dict.fromkeys(texts, meaning)


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Impact", ("Impact", None, None)),
        ("Impact (1-10)", ("Impact", (1, 10), None)),
        ("Impact（0 to 5, 30%）", ("Impact", (0, 5), 30)),
        ("Impact /20", ("Impact", (0, 20), None)),
        ("Rate it 1–5 [Impact]", ("Impact", (1, 5), None)),
        ("Web3-2D art", ("Web3-2D art", None, None)),
    ],
)
def test_a_heading_may_carry_a_scale_and_a_weight(heading, expected):
    assert read_heading(heading)[:3] == expected


@pytest.mark.parametrize(
    ("row", "named"),
    [
        (
            "Pia,Buoy,44,3",
            'Row 6: the review of "Buoy" by "Pia" has "44" for "Craft", which is out',
        ),
        ("Pia,Buoy,good,3", '"good" for "Craft", which is not a number'),
        ('Pia,Buoy,"1,250",3', "may be a decimal or thousands"),
        ("Pia,Buoy,4,5,3", "Row 6 has more cells than there are headings"),
        (",Buoy,4,3", 'Row 6 has marks but names nothing under "Judge"'),
        ("Pia,#REF!,4,3", 'Row 6 has marks but names nothing under "Project"'),
        ("Pia,N/A,4,3", 'Row 6 has marks but names nothing under "Project"'),
    ],
)
def test_a_faulty_review_stops_the_ranking_until_the_organizer_does_without_it(row, named):
    said = refusal(REVIEWS + row, scale="1-5")
    assert named in said
    assert "--skip-invalid" in said

    sheet = read(REVIEWS + row, scale="1-5", skip_invalid=True)
    assert sheet.panel.reviews == read(REVIEWS).panel.reviews
    assert [named in warning for warning in sheet.warnings] == [True]


def test_a_partial_review_is_named_and_never_counts_as_zero():
    sheet = read(REVIEWS + "Pia,Buoy,N/A,3")

    assert sheet.panel.reviews == read(REVIEWS).panel.reviews
    assert sheet.warnings == [
        'Row 6: "Pia" gave "Buoy" no mark for "Craft" ("N/A"). '
        "That is not a zero: the review is left out."
    ]


def test_a_criterion_that_weighs_nothing_need_not_be_marked():
    assert marks(REVIEWS + "Pia,Buoy,,3", weights="craft=0")["Pia", "Buoy"] == {"Idea": 3}


def test_the_organizer_chooses_between_two_reviews_by_one_judge():
    twice = REVIEWS + "ines,BUOY,1,1"

    assert '"Ines" scored "Buoy" more than once, in rows 2, 6. Choose with --repeats' in (
        refusal(twice, skip_invalid=True)
    )
    assert marks(twice, repeats="first")["Ines", "Buoy"] == {"Craft": 5, "Idea": 4}
    assert marks(twice, repeats="last")["Ines", "Buoy"] == {"Craft": 1, "Idea": 1}


@pytest.mark.parametrize("row", ["Ines,Buoy,5.0,4", "Ines,Buoy,,"])
def test_a_repeat_that_changes_no_mark_counts_once(row):
    sheet = read(REVIEWS + row)

    assert sheet.panel.reviews == read(REVIEWS).panel.reviews
    assert "counts once" in sheet.warnings[0]


def test_a_number_with_another_projects_name_is_not_guessed_at():
    sheet = "Judge,Table,Project,Score\nPia,1,Anchor,5\nInes,1,Buoy,4\nInes,2,Anchor,3\n"

    assert 'Row 2: "1" under "Table" is "Anchor" here but "Buoy" elsewhere' in refusal(sheet)
    assert ("Pia", "1") in marks(sheet, title="none")
    assert ("Pia", "Anchor") in marks(sheet, project="Project")


def rubric(content, **choices):
    criteria = sorted(read(content, **choices).panel.criteria, key=lambda criterion: criterion.key)
    return [(c.weight, c.low, c.high) for c in criteria]


def test_a_choice_outranks_a_heading_which_outranks_the_marks():
    headed = REVIEWS.replace("Craft,Idea", "Craft (0-10) 70%,Idea 30%")

    assert rubric(REVIEWS) == [(1, 1, 5), (1, 1, 5)]
    assert rubric(headed) == [(70, 0, 10), (30, 0, 10)]
    assert rubric(headed, scale="1-7,ide=1-4", weights="cr=2,*=5") == [(2, 1, 7), (5, 1, 4)]


@pytest.mark.parametrize(
    ("content", "choices", "doubt"),
    [
        (REVIEWS + "Pia,Buoy,44,3", {}, '"44" under "Craft" is far from the other marks'),
        (REVIEWS + "Pia,Buoy,9,3", {}, "The highest mark is 4 on one criterion and 9 on another"),
        (REVIEWS, {"weights": "craft=60"}, 'No weight is given for "Idea", so each weighs 1'),
    ],
)
def test_a_doubt_about_the_rubric_is_raised(content, choices, doubt):
    assert doubt in "\n".join(read(content, **choices).warnings)


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({"weights": "taste=2"}, '--weights: "taste" is not one of "Craft", "Idea".'),
        ({"weights": "craft=-1"}, '--weights: "-1" is not a weight.'),
        ({"weights": "craft=nan"}, '--weights: "nan" is not a weight.'),
        ({"weights": "2,1"}, "--weights: say which of"),
        ({"weights": "0"}, "--weights: at least one criterion"),
        ({"scale": "5-1"}, '--scale: "5-1" is not a scale.'),
    ],
)
def test_a_mistyped_option_is_explained(choices, expected):
    assert refusal(REVIEWS, **choices).startswith(expected)
