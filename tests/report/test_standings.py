import pytest
from django.core.paginator import Paginator
from django.template.loader import render_to_string

from judging.engine import METHODS, analyse
from judging.report import standings
from judging.report.figures import chance, decimal, signed
from tests.report.panels import NAMES, crossed, report
from tests.scoresheets.reading import read
from tests.shared import shared_file


def render(rows, **context):
    return render_to_string("judging/report/standings.html", {"rows": rows, **context})


@pytest.mark.parametrize(
    ("scores", "opening", "close"),
    [
        (crossed([8, 6, 4, 2]), "Buoy <i> is clearly ahead", "The top 2 stand clear of the rest."),
        (crossed([8, 5, 5, 5, 1]), "Buoy <i> is clearly ahead", "it is too close to call."),
        (
            crossed([7, 7, 7, 7, 4, 3, 2, 1], judges=3, noise=0.1),
            "These scores cannot separate the first",
            "No project is sure of a place in the top 2.",
        ),
        (crossed([8.05, 8, 4, 2], noise=0.1), "Buoy <i> is probably ahead", "clear of the rest."),
        (crossed([5] * 12), "These scores separate almost nothing", "."),
        (crossed([5]), "Buoy <i> is the only ranked project", "nothing to compare."),
        ({}, "No project has enough reviews", "to be ranked."),
        (
            {(0, 0): 9, (1, 0): 8, (2, 1): 3, (3, 1): 4},
            "",
            "2 sets of projects share no judge, so comparing them is less certain.",
        ),
    ],
)
def test_the_headline_claims_what_the_scores_support(scores, opening, close):
    headline = standings(report(scores), NAMES).headline

    assert headline.startswith(opening)
    assert headline.endswith(close)


@pytest.mark.parametrize("method", METHODS)
def test_the_published_sample_event_separates_almost_nothing(method):
    sheet = read(shared_file("data/dogfood-fixtures.json").read_bytes())

    headline = standings(analyse(sheet.panel, method=method), sheet.names).headline

    assert headline.startswith("These scores separate almost nothing among the 40")


def test_public_rows_carry_no_judge_and_no_single_mark():
    result = report(crossed([8, 6, 4]) | {(0, 9): 7.77}, tracks={"p0": "sea", "p9": "sea"})
    assert "judge0" in repr(result["projects"])
    assert result["projects"][-1]["raw"] == pytest.approx(7.77)

    for track in (None, "sea"):
        rows = standings(result, NAMES, track=track).rows[:]
        for secret in ("judge0", "Secret Person", "7.77"):
            assert secret not in repr(rows) + render(rows)
        assert (rows[-1]["id"], rows[-1]["score"], rows[-1]["bar"]) == ("p9", None, None)
        assert rows[-1]["reason"] == "Not ranked: it has 1 of the 2 reviews needed."


def test_a_lone_judges_marks_are_not_shown_as_raw_means():
    rows = standings(report({(0, 0): 9, (0, 1): 4, (0, 2): 2}), NAMES).rows

    assert [(row["rank"], row["raw"]) for row in rows] == [(1, None), (2, None), (3, None)]


def test_a_reason_says_which_way_the_judges_moved_the_score():
    shared = {(j, p): p + (0 if j < 2 else 3) for j in range(4) for p in range(2, 7)}
    result = report(shared | {(0, 0): 4, (1, 0): 4.5, (2, 1): 7, (3, 1): 7.5})

    reasons = {row["id"]: row["reason"] for row in standings(result, NAMES).rows}

    assert reasons["p0"].startswith("2 reviews: +1.50 for strict judges")
    assert reasons["p1"].startswith("2 reviews: −1.50 for generous judges")


def test_a_track_is_ranked_within_itself():
    result = report(crossed([8, 6, 4, 2]), tracks={"p0": "land", "p2": "sea", "p3": "sea"})

    sea = standings(result, NAMES, track="sea")

    assert [(row["id"], row["rank"]) for row in sea.rows] == [("p2", 1), ("p3", 2)]
    assert sea.headline.startswith("p2 is clearly ahead")
    assert standings(result, NAMES).rows[2]["track_name"] == "At sea"
    assert "no projects here" in render(standings(result, NAMES, track="air").rows)


def test_every_page_draws_on_one_axis():
    pages = Paginator(standings(report(crossed([8, 6, 4, 2])), NAMES).rows, 2)

    first, last = pages.page(1)[0]["bar"], pages.page(2)[1]["bar"]

    assert (first.high, last.low) == ("100.0%", "0.0%")
    assert 90 < float(first.point.rstrip("%")) < 100


def test_the_table_links_projects_escapes_titles_and_has_no_inline_style():
    rows = standings(report(crossed([8, 6]), unreviewed=["p7"]), NAMES).rows

    html = render(rows, project_url_prefix="/projects/")

    assert 'href="/projects/p0/">Buoy &lt;i&gt;</a>' in html
    assert "style=" not in html
    assert "None" not in html
    assert "href" not in render(rows)


def test_figures_never_claim_certainty_or_a_negative_zero():
    assert [chance(p) for p in (0, 0.004, 0.5, 0.999, None)] == ["<1%", "<1%", "50%", ">99%", "–"]
    assert [signed(v) for v in (0.256, -0.256, -0.001, 0.001)] == ["+0.26", "−0.26", "0.00", "0.00"]
    assert decimal(None) == "–"
