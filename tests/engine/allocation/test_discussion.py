import pytest

from judging.engine import fit
from judging.engine.allocation import Contest
from judging.engine.allocation.discussion import in_doubt, reviewers_disagree


@pytest.mark.parametrize(
    ("scores", "low", "high", "disagree"),
    [
        ([3.0], 1, 5, False),
        ([2.0, 3.0, 3.5], 1, 5, False),
        ([3.0, 4.6], 1, 5, True),
        ([60, 99], 0, 100, False),
        ([-2, 0], -2, 2, True),
    ],
)
def test_reviewers_disagree_from_two_fifths_of_the_scale(scores, low, high, disagree):
    explanation = {"judges": [{"score": score} for score in scores]}
    assert reviewers_disagree(explanation, {"low": low, "high": high}) == disagree


@pytest.mark.parametrize(
    ("contest", "without", "expected"),
    [
        (Contest("", 1), (), set()),
        (Contest("", 2), (), {"b", "c"}),
        (Contest("", 3), (), set()),
        (Contest("", 4), (), set()),
        (Contest("", 1), {"a"}, {"b", "c"}),
        (Contest("", 1, {"b", "d"}), (), set()),
    ],
)
def test_only_those_close_to_the_line_are_in_doubt(contest, without, expected):
    quality = {"a": 9, "b": 5, "c": 5, "d": 1}
    reviews = [
        (judge, project, mark + 0.3 * ((judge + number) % 2))
        for number, (project, mark) in enumerate(quality.items())
        for judge in range(6)
    ]
    ranking = fit(*zip(*reviews, strict=True))
    assert set(in_doubt(ranking.plausible_orders(), contest, without=without)) == expected
