"""Sheets that tempt a reader to rank them wrongly. Each is read rightly, or asked about."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Question, with_answer
from judging.scoresheets.headings import best_end
from tests.scoresheets.reading import marks, means, question, read, refusal
from tests.scoresheets.samples import workbook

# Judge, project, and two marks.
ROWS = [
    *(("Ines", "Urn", 5, 4), ("Omar", "Urn", 4, 2), ("Pia", "Urn", 4, 5)),
    *(("Ines", "Oar", 3, 4), ("Omar", "Oar", 2, 3), ("Pia", "Oar", 4, 2)),
    *(("Ines", "Wick", 1, 3), ("Omar", "Wick", 2, 1), ("Pia", "Wick", 3, 2)),
]
BOTH = {"Urn": 4, "Oar": 3, "Wick": 2}
FIRST = {"Urn": 4.3333, "Oar": 3, "Wick": 2}
SURENESS = [1, 2, 1, 3, 4, 2, 4, 4, 3]


def sheet(headings, row=lambda n, *cells: cells, more=""):
    lines = (",".join(map(str, row(n, *cells))) for n, cells in enumerate(ROWS))
    return "\n".join([headings, *lines, more])


def beside(heading, value, *, more=""):
    """Return the sheet with one more column, whose cells follow from their rows."""
    headings = f"Judge,Project,Craft,Idea,{heading}"
    return sheet(headings, lambda n, *cells: (*cells, value(n, *cells)), more)


def verdict_and(headings, values=SURENESS):
    return sheet(f"Reviewer,Paper,{headings}", lambda n, j, p, a, b: (j, p, a, values[n]))


def per_mark(headings, names=("Craft", "Idea")):
    lines = (f"{j},{p},{k},{m}" for j, p, *two in ROWS for k, m in zip(names, two, strict=True))
    return "\n".join([headings, *lines])


def of_project(**values):
    return lambda n, judge, project, *_marks: values[project]


BY_PROJECT = [["Project", "Judge", "Craft", "Idea"]] + [
    [project if judge == "Ines" else "", judge, a, b] for judge, project, a, b in ROWS
]
ACROSS = "Urn,5,4,4,2,4,5\nOar,3,4,2,3,4,2\nWick,1,3,2,1,3,2\n"
RIGHT = {
    "a sum with a zero for no review": beside(
        "Result", lambda n, j, p, a, b: a + b, more="Quin,Urn,,,0"
    ),
    "a mean called points": beside(
        "Points", lambda n, j, p, a, b: (a + b) / 2, more="Quin,Urn,,,0"
    ),
    "a sum that was once typed over": beside("Summe", lambda n, j, p, a, b: a + b + (n == 4)),
    "a percentage": beside("Prozent", lambda n, j, p, a, b: 10 * (a + b)),
    "a judge's own knowledge": beside("Your knowledge of the field", lambda n, *_: SURENESS[n]),
    "an outcome": beside("Shortlisted", of_project(Urn=1, Oar=1, Wick=0)),
    "a budget": beside("Requested", of_project(Urn=5000, Oar=800, Wick=12000)),
    "a year at school": beside("Age", of_project(Urn=3, Oar=4, Wick=5)),
    "a count of reviews": beside("# Reviews", lambda *_: 3),
    "a line number": beside("Lfd", lambda n, *_: n + 1),
    "a judge's number": beside("Badge", lambda n, judge, *_: 100 + len(judge) + ord(judge[0])),
    "criteria named like projects": sheet("Judge,Startup,Presentation,Team"),
    "glued capitals": sheet("JUDGENAME,PROJECTTITLE,CRAFT,IDEA"),
    "glued and turned round": sheet("namereviewer,idsubmission,craft,idea"),
    "qualified": sheet("Faculty Judge Name,Science Fair Project Title,Talk [Craft],Talk [Idea]"),
    "qualified and joined": sheet("scored_by,hackathon-team-name,Craft,Idea"),
    "a criterion with a prefix": per_mark("Juror,Entry,Scoring dimension,Points given"),
    "a criterion by number": per_mark("judge,team,criterion_id,value", (7, 8)),
    "merged projects": workbook(merged=["A2:A4", "A5:A7", "A8:A10"], Scores=BY_PROJECT),
    "merged projects saved as CSV": "\n".join(",".join(map(str, row)) for row in BY_PROJECT),
    "judges above criteria": ",Ines,,Omar,,Pia,\nProject" + ",Craft,Idea" * 3 + "\n" + ACROSS,
    "judges beside the corner": "Team,Ines,,Omar,,Pia,\n" + ",Craft,Idea" * 3 + "\n" + ACROSS,
    "numbered judges with criteria": "Team"
    + "".join(f",Judge {n} Craft,Judge {n} Idea" for n in "123")
    + f"\n{ACROSS}",
    "excluded rows": beside("Excluded", lambda *_: "no", more="Quin,Urn,1,1,yes"),
    "excluded rows in German": beside("is_excluded", lambda *_: "FALSCH", more="Quin,Urn,1,1,WAHR"),
}
RIGHT_BY_FIRST = {
    "confidence": verdict_and("Overall evaluation,Confidence"),
    "a total that sums nothing here": verdict_and("Total score,Confidence"),
    "familiarity": verdict_and("Recommendation,Familiarity with the topic"),
    "a name beside each mark": "Paper,Reviewer 1,Score 1,Reviewer 2,Score 2,Reviewer 3,Score 3\n"
    "Urn,Ines,5,Omar,4,Pia,4\nOar,Pia,4,Ines,3,Omar,2\nWick,Omar,2,Pia,3,Ines,1\n",
    "numbered judges": "Team,Judge 1,Judge 2,Judge 3\nUrn,5,4,4\nOar,3,2,4\nWick,1,2,3\n",
    "one is best": sheet(
        "Judge,Project,Merit (1 = best; 5 = worst)", lambda n, j, p, a, b: (j, p, 6 - a)
    ),
    "lower is better": sheet(
        "Judge,Project,Score 1-5 (lower is better)", lambda n, j, p, a, b: (j, p, 6 - a)
    ),
    "labelled points": sheet(
        "Judge,Project,Merit",
        lambda n, j, p, a, b: (j, p, {5: "1 - Outstanding", 1: "5 - Poor"}.get(a, 6 - a)),
    ),
}


@pytest.mark.parametrize("kind", [*RIGHT, *RIGHT_BY_FIRST])
def test_what_the_evidence_settles_needs_no_option(kind):
    assert means((RIGHT | RIGHT_BY_FIRST)[kind]) == (BOTH if kind in RIGHT else FIRST)


ASKED = {
    "a verdict and one more": (verdict_and("Overall merit,Sureness"), '"Overall merit"', FIRST),
    "words not known": (verdict_and("Avis global,Assurance"), '"Avis global"', FIRST),
    "confidence among criteria": (
        beside("Confidence", lambda n, *_: SURENESS[n]),
        '"Craft", "Idea"',
        BOTH,
    ),
    "a project's own number": (
        beside("Stufe", of_project(Urn=2, Oar=4, Wick=5)),
        '"Craft", "Idea"',
        BOTH,
    ),
    "a tick": (beside("Visited", lambda n, *_: n % 2), '"Craft", "Idea"', BOTH),
    "another scale": (beside("Dauer", lambda n, *_: 60 + 7 * n % 20), '"Craft", "Idea"', BOTH),
    "rows of zeros": (
        sheet("Judge,Project,Craft,Idea", more="Quin,Urn,0,0"),
        "Reviews that were not given",
        BOTH,
    ),
    "a few zeros in a grid": (
        "Team,Ines,Omar,Pia,Quin\nUrn,5,4,4,0\nOar,3,2,4,0\nWick,0,2,2,2\n",
        "Reviews that were not given",
        FIRST,
    ),
    "an unknown criterion column": (
        per_mark("Judge,Project,Was,Score"),
        '"Was" ("Craft", "Idea", "Craft" …) is the criterion',
        BOTH,
    ),
    "two rounds": (
        per_mark("Judge,Project,Stage,Score", ("final", "heat")),
        'Only "final" counts',
        FIRST,
    ),
    "points in unknown words": (
        sheet(
            "Judge,Project,Merit (1 = sehr gut; 5 = mangelhaft)",
            lambda n, j, p, a, b: (j, p, 6 - a),
        ),
        "Lower is better",
        FIRST,
    ),
    "places": (
        "Team,Ines,Omar,Pia\nUrn,1,1,2\nOar,2,3,1\nWick,3,2,3\n",
        "Lower is better",
        {"Urn": 2.6667, "Oar": 2, "Wick": 1.3333},
    ),
}


@pytest.mark.parametrize("kind", ASKED)
def test_a_doubt_is_one_question_with_the_right_answer_on_offer(kind):
    content, label, right = ASKED[kind]
    asked = question(content)
    assert means(content, **with_answer({}, asked.answers[label])) == right
    assert not any(flag in str(asked) for flag in ("--repeats", "--skip-invalid"))


@pytest.mark.parametrize(
    "content",
    [
        "Project,First judge,Second judge\nUrn,1,2\nOar,3,4\nWick,2,5\nPot,4,1\n",
        "Table,Reviewer A,Reviewer B\n1,104,117\n2,109,104\n3,117,121\n",
        "Project,Ines,Omar,Pia\nUrn,1,,1\nOar,,1,1\nWick,1,1,\n",
        "Project,Budget\nUrn,40\nOar,25\nWick,70\n",
        "Project,Views,Likes\nUrn,400,31\nOar,2500,12\nWick,710,50\n",
        sheet("Judge,Project,Slot", lambda n, j, p, a, b: (j, p, n // 3 + 1)),
        "Title,Number of reviews,Referees,Marks\nUrn,2,A; B,4 5\nOar,3,A; B; C,1 2 2\n",
        "Paper,Reviews,Scores\nUrn,2,4;5\nOar,3,1;2;2\n",
    ],
)
def test_a_file_without_marks_is_not_ranked(content):
    assert "hold marks" in question(content).text


@pytest.mark.parametrize(
    ("grid", "right"),
    [
        (
            "Team,A,B,C,D\nUrn,4,0,0,5\nOar,0,3,0,0\nWick,0,0,2,0\n",
            {"Urn": 4.5, "Oar": 3, "Wick": 2},
        ),
        (
            "Judge,Urn,Oar,Wick\nA,80,0,0\nB,0,70.5,0\nC,0,60.5,40\n",
            {"Urn": 80, "Oar": 65.5, "Wick": 40},
        ),
    ],
)
def test_a_grid_that_is_mostly_zeros_is_a_grid_of_gaps(grid, right):
    assert means(grid) == right
    assert len(marks(grid, zeros="marks")) > 8


def test_zeros_count_on_a_scale_that_has_them():
    assert means(sheet("Judge,Project,Craft (0-5),Idea (0-5)", more="Quin,Urn,0,0"))["Urn"] == 3


NUMBERED = "A,1,X,9\nB,1,X,7\nA,2,X,5\nB,2,X,6\nC,1,Y,2\nD,1,Y,4\nC,2,Y,8\nD,2,Y,9\n"
APART = {"X 1": 8, "X 2": 5.5, "Y 1": 3, "Y 2": 8.5}


@pytest.mark.parametrize("heading", ["Category", "Age group", "entry_class", "Track"])
def test_numbers_that_start_again_in_each_division_are_different_entrants(heading):
    content = f"Judge,Entry no,{heading},Score\n{NUMBERED}"
    assert means(content) == APART
    assert read(content).panel.tracks["Y 1"] == "Y"


def test_numbers_that_start_again_under_an_unknown_heading_are_asked_about():
    content = f"Judge,Entry no,Gruppe,Score\n{NUMBERED}"
    apart, together = (means(content, **answer) for answer in question(content).answers.values())
    assert (apart, together) == (APART, {"1": 5.5, "2": 7})


def test_a_sheets_own_total_gives_the_weights():
    content = beside("Weighted total", lambda n, j, p, a, b: round(0.75 * a + 0.25 * b, 2))
    assert means(content) == {"Urn": 4.1667, "Oar": 3, "Wick": 2}
    assert means(content, weights="1") == BOTH


def test_a_column_that_the_total_takes_in_is_a_criterion_whatever_it_is_called():
    content = sheet("Judge,Project,Clean code,Confidence,Total", lambda n, *r: (*r, r[2] + r[3]))
    assert means(content) == BOTH


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("Impact", ""),
        ("Criterion 2: Design", ""),
        ("Impact (1 = low, 5 = high)", "high"),
        ("Rate 1-10, 10 being the best", "high"),
        ("1 (excellent) to 6 (very poor)", "low"),
        ("Score, where 1 is best", "low"),
        ("1 = strong reject, 6 = strong accept", "high"),
        ("Final rank", "low"),
        ("Penalty points", "unclear"),
    ],
)
def test_a_heading_may_say_which_end_is_best(text, end):
    assert best_end(text) == end


def test_the_result_says_which_way_each_scale_was_read_and_an_option_outranks_the_heading():
    content = sheet("Judge,Project,Craft,Idea")
    assert '"Idea" from 1 to 5, where 5 is best' in read(content).reading[-2]
    assert '"Idea" from 1 to 5, where 1 is best' in read(content, best="idea=low").reading[-2]
    assert means(RIGHT_BY_FIRST["one is best"], best="high")["Wick"] == 4
    assert "neither high nor low" in refusal(content, best="up")
    assert '"Idea"' in question(sheet("Judge,Project,Craft (1 is best),Idea")).text


def test_skipping_is_not_suggested_when_it_would_discard_much_of_the_file():
    assert "--skip-invalid" not in refusal(sheet("Judge,Project,Craft (1-3),Idea (1-3)"))


@pytest.mark.parametrize(
    "headings", ["Assessor,Preferred,Not preferred", "rater,WinningItem,LosingItem"]
)
def test_comparisons_are_known_by_other_words(headings):
    [duel] = read(f"{headings}\nInes,Urn,Oar\n").panel.duels
    assert (duel.winner, duel.loser) == ("Urn", "Oar")


def test_ordinary_panels_are_never_misread_and_seldom_asked_about():
    chance, asked = random.Random(0), 0
    for _panel in range(100):
        names = ["Craft", "Idea", "Reach", "Polish"][: chance.randint(1, 4)]
        rows = []
        for project in range(chance.randint(4, 20)):
            quality = chance.gauss(3, 0.7)
            for judge in chance.sample(range(6), 3):
                given = [min(5, max(1, round(chance.gauss(quality, 0.9)))) for _name in names]
                rows.append([f"j{judge}", f"p{project}", *given])
        content = "\n".join(",".join(map(str, r)) for r in [["Judge", "Team", *names], *rows])
        try:
            assert marks(content) == {(j, p): dict(zip(names, m, strict=True)) for j, p, *m in rows}
        except Question:
            asked += 1
    assert asked <= 2


def test_a_row_per_mark_may_carry_its_criterions_weight():
    content = per_mark("Judge,Project,Criterion,Weight,Score", ("Craft,3", "Idea,1"))
    assert means(content) == {"Urn": 4.1667, "Oar": 3, "Wick": 2}


def test_numbers_that_go_with_nothing_else_are_asked_about():
    chance = random.Random(1)
    reviews, listing = ["Judge,Paper,Quality,Style,Nearness"], ["Team,Laptops,Chairs"]
    for paper in range(30):
        quality = chance.randint(2, 4)
        for judge in "ABC":
            given = [
                quality + chance.randint(-1, 1),
                quality + chance.randint(-1, 1),
                chance.randint(1, 5),
            ]
            reviews.append(",".join([judge, f"p{paper}", *map(str, given)]))
        listing.append(f"t{paper},{1 + paper % 4},{1 + paper % 5}")

    assert next(iter(question("\n".join(reviews)).answers)) == '"Quality", "Style"'
    assert "does not go with" in question("\n".join(listing)).text


HEADINGS = """Judge,Judge 1,Judge 2,Score 1,Score 2,Project,Team,Poster,Title,Category
,Division,Criterion,Weight,Score,Total,Rank,Craft,Idea (1-5),Merit (1 = best),Confidence
,Excluded,Round,"""
CELLS = ["", "0", "1", "2", "3", "4.5", "-2", "500", "1 - Best", "a", "b", "N/A", "Total", "yes"]


@settings(max_examples=300)
@given(st.randoms(use_true_random=False).map(lambda chance: random.Random(chance.random())))
def test_any_sheet_is_read_or_refused_whichever_answers_are_given(chance):
    headings = chance.sample(["Judge", "Project"], chance.randint(0, 2))
    headings += chance.choices(
        [text.strip() for text in HEADINGS.split(",")], k=chance.randint(1, 6)
    )
    columns = [chance.sample(CELLS, chance.randint(1, 5)) for _heading in headings]
    rows = [list(map(chance.choice, columns)) for _row in range(chance.randint(1, 14))]
    content = "\n".join(",".join(row[: chance.choice([2, *[9] * 9])]) for row in [headings, *rows])
    options = {"skip_invalid": chance.random() < 0.7, "repeats": chance.choice(["", "last"])}
    for _question in range(10):
        try:
            panel = read(content, **options).panel
        except BadFile as refused:
            if not (answers := list(getattr(refused, "answers", {}).values())):
                return
            options = with_answer(options, chance.choice(answers))
        else:
            assert all(
                c.low <= r.marks[c.key] <= c.high for r in panel.reviews for c in panel.criteria
            )
            return
    pytest.fail(f"The questions do not end: {content} {options}")
