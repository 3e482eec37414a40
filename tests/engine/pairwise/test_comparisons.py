import json
import random

import choix
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.pairwise.simulation import Expo
from judging.engine import Duel, Tournament, analyse_comparisons, fit_comparisons
from judging.engine.allocation import Contest
from judging.engine.pairwise import Guide, comparison_outlook


def votes(seed=0, count=300, **changes):
    expo = Expo(**{"projects": 30, "judges": 20, "aimed": False} | changes)
    return next(expo.events(1, seed)).play(count).votes


def fit(rows, **options):
    return fit_comparisons(*([row[n] for row in rows] for n in range(3)), **options)


def analyse(text, policy="merge", **field):
    """From words like `1ab`: judge 1 preferred a to b."""
    tournament = Tournament([Duel(*word) for word in text.split()], **field)
    return analyse_comparisons(tournament, duplicates=policy, top=1)


def by_id(report):
    return {row["id"]: row for row in report["projects"]}


@pytest.mark.parametrize("spread", [0.5, 1.5, 10])
def test_with_reliabilities_fixed_the_fit_is_that_of_choix(spread):
    rows = votes()
    reliability = {judge: float(judge % 4 > 0) for judge in range(20)}
    heard = [(winner, loser) for judge, winner, loser in rows if reliability[judge]]
    expected = choix.opt_pairwise(30, heard, alpha=0.5 / spread**2, tol=1e-10)
    assert fit(rows, reliability=reliability, spread=spread).scores == pytest.approx(
        expected, abs=1e-5
    )


def test_half_the_reliability_is_choix_on_half_the_scale():
    rows = votes()
    halves = choix.opt_pairwise(30, [row[1:] for row in rows], alpha=0.5, tol=1e-10)
    found = fit(rows, reliability=dict.fromkeys(range(20), 0.5), spread=2)
    assert found.scores == pytest.approx(2 * halves, abs=1e-5)


def test_the_draws_match_the_posterior_that_choix_finds_by_expectation_propagation():
    rows = votes()
    mean, covariance = choix.ep_pairwise(30, [row[1:] for row in rows], 1 / 1.5**2)
    centring = np.eye(30) - 1 / 30
    draws = fit(rows, reliability=dict.fromkeys(range(20), 1), spread=1.5).score_draws
    assert draws.mean(axis=1) == pytest.approx(mean, abs=0.03)
    assert draws.std(axis=1) == pytest.approx(np.diag(centring @ covariance @ centring) ** 0.5, 0.1)


def test_two_halves_weigh_as_much_as_a_whole():
    rows, fixed = votes(), {"reliability": dict.fromkeys(range(20), 1), "spread": 1.5}
    halved = fit(rows * 2, weights=[0.5] * 2 * len(rows), **fixed)
    assert halved.scores == pytest.approx(fit(rows, **fixed).scores, abs=1e-6)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from("123"), st.permutations("abcdef")), max_size=25),
    st.sampled_from(["merge", "drop-earlier", "unrank-later"]),
)
def test_any_comparisons_give_a_finite_report_whatever_their_order(choices, policy):
    words = [judge + order[0] + order[1] for judge, order in choices]
    field = {
        "projects": list("abcdefg"),
        "tracks": dict(zip("abcdefg", "xxxyyyy", strict=True)),
        "duplicates": {"f": "e"},
    }
    report = analyse(" ".join(words), policy, **field)
    json.dumps(report, allow_nan=False)
    assert report["model"]["converged"]
    ranked = [row for row in report["projects"] if row["rank"]]
    assert all(row["score_low"] < row["score"] < row["score_high"] for row in report["projects"])
    assert sum(row["p_top"] for row in ranked) == pytest.approx(min(len(ranked), 1))
    random.Random(0).shuffle(words)
    assert analyse(" ".join(words), policy, **field) == report


def test_renaming_the_judges_changes_nothing():
    rows = votes()
    renamed = fit([(99 - judge, winner, loser) for judge, winner, loser in rows])
    assert renamed.score_draws == pytest.approx(fit(rows).score_draws, abs=1e-6)


def test_an_unbeaten_project_leads_without_certainty():
    a = analyse("1ab 2ac 3bc")["projects"][0]
    assert (a["id"], a["raw"], a["rank_low"]) == ("a", 1, 1)
    assert 0.5 < a["p_top"] < 0.9
    assert a["score_low"] < 0 < a["score"] < 2


def test_a_project_that_was_never_compared_has_the_prior_and_no_rank():
    rows = fit(votes(), entries=[99]).rows()
    unseen = rows.pop()
    assert (unseen["id"], unseen["rank"], unseen["raw"], unseen["reviews"]) == (99, None, None, 0)
    assert unseen["score"] == pytest.approx(0, abs=1e-3)
    widths = [row["score_high"] - row["score_low"] for row in rows]
    assert unseen["score_high"] - unseen["score_low"] > max(widths)


def test_projects_that_never_met_are_a_coin_toss_however_much_each_won():
    report = analyse(" ".join(f"{judge}ab {judge}cd" for judge in "123456789"))
    assert [island["projects"] for island in report["components"]] == [["a", "b"], ["c", "d"]]
    a, c = by_id(report)["a"], by_id(report)["c"]
    assert (a["p_top"], c["p_top"]) == pytest.approx((0.5, 0.5), abs=0.04)
    assert a["group"] == c["group"]


def test_random_and_contrary_judges_count_for_little_and_are_flagged():
    rows = votes(count=1500, projects=100, judges=20, random_share=0.1)
    duels = [Duel(*map(str, (j, *((b, a) if j == 2 else (a, b))))) for j, a, b in rows]
    judges = {row["id"]: row for row in analyse_comparisons(Tournament(duels))["judges"]}
    flagged = {id: row["flags"] for id, row in judges.items() if row["flags"]}
    assert flagged == {"0": ["random"], "1": ["random"], "2": ["contrary"]}
    assert all((row["reliability"] < 0.2) == (id in flagged) for id, row in judges.items())


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("merge", {"a": (2, 0.5), "b": (2, 0.5)}),
        ("drop-earlier", {"A": (1, 0), "b": (1, 1)}),
        ("unrank-later", {"a": (3, 1), "b": (3, 1 / 3), "A": (2, 0)}),
    ],
)
def test_each_policy_for_an_entry_sent_in_twice(policy, expected):
    rows = by_id(analyse("1ab 1bA 2ab 3aA", policy, projects="aAb", duplicates={"A": "a"}))
    assert {id: (row["reviews"], row["raw"]) for id, row in rows.items()} == expected
    assert sum(bool(row["rank"]) for row in rows.values()) == 2


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([(1, "a", "a")], {}, "'a' is compared with itself"),
        ([(1, "a", None)], {}, "must be a string or an integer"),
        ([(1, "a", "b")], {"weights": [float("nan")]}, "weights must"),
        ([(1, "a", "b")], {"reliability": {}}, "judge 1 needs a reliability"),
        ([(1, "a", "b")], {"spread": 0}, "spread must"),
    ],
)
def test_bad_input_is_named(rows, options, message):
    with pytest.raises(ValueError, match=message):
        fit(rows, **options)


def test_rank_ranges_cover_the_truth():
    covered = []
    for floor in Expo(aimed=False).events(12, seed=7):
        truly = (-floor.truth).argsort().argsort() + 1
        rows = floor.play(700).ranking(draws=400).rows()
        covered += [row["rank_low"] <= truly[row["id"]] <= row["rank_high"] for row in rows]
    assert 0.88 <= np.mean(covered) <= 0.93


def test_projects_that_hardly_differ_get_a_small_spread_and_no_favourite():
    ranking = fit(votes(count=700, projects=100, judges=55, spread=0.01))
    assert ranking.strengths.spread < 0.5
    assert max(row["p_top"] for row in ranking.rows(top=5)) < 0.5


def test_a_tie_break_needs_more_votes_to_be_as_sure():
    usual, tied = (analyse("1ab 2ab", tie_break=tied)["projects"][0] for tied in (False, True))
    assert 0.5 < tied["p_top"] < usual["p_top"] - 0.05


def test_pairs_go_to_the_prize_line_and_to_equals():
    ranking = fit(votes(count=500))
    first, second, third, *_, weak, weakest = (ranking.codes[id] for id in ranking.ranked)
    guide = Guide.of(ranking, [Contest("top", 2)])
    assert guide.visit_values(None, np.arange(30)).argmax() in (first, second, third)
    rivals = np.array([third, weak])
    assert guide.visit_values(second, rivals).argmax() == 0
    assert guide.visit_values(weakest, rivals)[0] < guide.visit_values(second, rivals)[0]


def test_a_prize_is_not_settled_while_an_entrant_is_unseen():
    rows = [(judge, "a", "b") for judge in range(20)]
    contests = [Contest("two", 1, {"a", "b"}), Contest("all", 1)]
    two, everyone = comparison_outlook(fit(rows, entries=["c"]), contests)
    assert (two.settled, two.leaders, everyone.settled) == (True, ["a"], False)
