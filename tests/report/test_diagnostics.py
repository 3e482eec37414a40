from html import unescape

import pytest
from django.template.loader import render_to_string
from django.utils.html import strip_tags

from judging.engine import METHODS, analyse, compare_methods
from judging.report import diagnostics, method_comparison
from judging.report.figures import decimal
from tests.report.panels import NAMES, crossed, panel, report
from tests.scoresheets.reading import read
from tests.shared import shared_file


def words(template, **context):
    text = strip_tags(render_to_string(f"judging/report/{template}", context))
    return " ".join(unescape(text).split())


def told(result, names=NAMES):
    return words("diagnostics.html", diagnostics=diagnostics(result, names))


def test_a_clear_event_is_said_to_be_clear():
    text = told(report(crossed([8, 6, 4, 2])))

    assert "apart? Yes." in text
    assert "Does the podium hold? Yes." in text
    assert "No judge looks flat, random or contrary." in text


def test_the_published_sample_event_shows_its_traps():
    sheet = read(shared_file("data/dogfood-fixtures.json").read_bytes())

    text = told(analyse(sheet.panel), sheet.names)

    assert "apart? Not demonstrably." in text
    assert "Does the podium hold? No." in text
    assert f"{sheet.names.judge('jdg_07')} Flat" in text
    assert "1 judge is worth a second look." in text
    assert "(prj_07, prj_41) is ranked once" in text


def test_a_surprising_review_is_named():
    text = told(report(crossed([8, 6, 4, 2, 3, 5]) | {(3, 0): 1}))

    assert "Secret Person 3 Buoy <i> 1.00" in text


@pytest.mark.parametrize("method", METHODS)
def test_each_explanation_adds_up_as_printed(method):
    result = report(crossed([8, 6, 4], judges=15, noise=1), method=method)

    explained = diagnostics(result, NAMES).explanations.rows

    for row, project in zip(result["projects"], explained, strict=True):
        *judges, pull = project["lines"]
        printed = [round(v, 3) for v in (project["raw"], *(j["effect"] for j in project["lines"]))]
        assert decimal(sum(printed), 3) == decimal(row["score"], 3)
        assert pull["effect"] == pytest.approx(row["explanation"]["shrinkage"], abs=0.008)
        assert judges[-1]["label"] == "3 more judges"


def test_a_large_event_is_cut_says_so_and_keeps_its_flagged_judges():
    scores = {
        (j, (j + step) % 150): (j + step) % 150 % 7 + j % 3 for j in range(150) for step in range(3)
    }
    result = report(scores | {(199, project): 4 for project in range(0, 150, 30)})

    shown = diagnostics(result, NAMES)

    assert (len(shown.judges.rows), len(shown.explanations.rows)) == (100, 100)
    text = told(result)
    assert "Showing 100 of 151." in text
    assert "Showing 100 of 150." in text
    assert "Secret Person 199 Flat" in text


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({}, "There are no complete reviews yet."),
        ({(0, 0): 5}, "too few differing scores"),
        (dict.fromkeys(crossed([1, 2, 3]), 5), "too few differing scores"),
        ({(0, 0): 9, (0, 1): 4, (0, 2): 2}, "Secret Person 0"),
        ({(0, 0): 9, (1, 0): 8, (2, 1): 3, (3, 1): 4}, "2 sets with no judge in common"),
    ],
    ids=["no reviews", "one review", "all equal", "one judge", "disconnected"],
)
def test_thin_data_still_reads_sensibly(scores, expected, method):
    text = told(report(scores, method=method))

    assert expected in text
    assert "nan" not in text.split()


def test_methods_that_agree_are_said_to():
    comparison = method_comparison(compare_methods(panel(crossed([8, 6, 4, 2])), top=2), NAMES)

    assert comparison.verdict == (
        "Every method puts Buoy <i> first. They agree on which projects make the top 2."
    )
    text = words("methods.html", comparison=comparison)
    assert all(f"{method['key']} {method['description']}" in text for method in comparison.methods)
    assert len(comparison.methods) == len(METHODS)


def test_a_winner_that_depends_on_the_method_is_called_out():
    shared = {(j, p): p / 2 + (0 if j < 2 else 4) for j in range(4) for p in range(2, 7)}
    scores = shared | {(0, 0): 5, (1, 0): 5.5, (2, 1): 7, (3, 1): 7.5}

    comparison = method_comparison(compare_methods(panel(scores), top=1), NAMES)

    assert comparison.verdict == "First place depends on the method: Buoy <i>, p1."
    first = comparison.projects.rows[0]["cells"]
    assert (first[0]["in_top"], first[METHODS.index("raw")]["in_top"]) == (True, False)


def test_methods_are_compared_without_reviews():
    comparison = method_comparison(compare_methods(panel({}, unreviewed=["p0"])), NAMES)

    assert "No project has enough reviews" in words("methods.html", comparison=comparison)
