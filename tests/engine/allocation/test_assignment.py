from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from benchmarks.allocation.worlds import Size
from judging.engine.allocation import AssignmentPlan, Rules, Shortfall, flow, plan_assignments
from tests.engine.allocation.cases import allowed_pairs, one_track, reversed_rules, small_rules


def counts(pairs, side):
    return Counter(pair[side] for pair in pairs)


def best_by_linear_programme(rules, wanted):
    """The sorted coverage and loads of an optimum, found another way.

    Each project's nth review earns less than its last, and each judge's nth costs more. Coverage
    outweighs every cost. The constraints are those of a network, so the optimum is whole.
    """
    pairs = sorted(allowed_pairs(rules))
    loads, coverage = counts(rules.held, 0), counts(rules.held, 1)
    judges = sorted({judge for judge, _ in pairs})
    steps = [(1, p, 1000 * (n - wanted)) for p in rules.tracks for n in range(coverage[p], wanted)]
    steps += [(0, j, n) for j in judges for n in range(loads[j], rules.capacity.get(j, 30))]
    chosen = []
    if pairs:
        balance = [
            [pair[side] == id_ for pair in pairs] + [-(step[:2] == (side, id_)) for step in steps]
            for side, ids in enumerate((judges, rules.tracks))
            for id_ in ids
        ]
        costs = [0] * len(pairs) + [cost for *_, cost in steps]
        used = linprog(costs, A_eq=balance, b_eq=np.zeros(len(balance)), bounds=(0, 1)).x
        chosen = [pair for pair, share in zip(pairs, used, strict=False) if share > 0.5]
    return profile(rules, chosen)


def profile(rules, new):
    pairs = [*rules.held, *new]
    return sorted(counts(pairs, 1)[p] for p in rules.tracks), sorted(counts(pairs, 0).values())


@settings(max_examples=150)
@given(small_rules(), st.integers(0, 4), st.integers(0, 9))
def test_a_plan_keeps_the_rules_and_is_as_full_and_even_as_any(rules, wanted, seed):
    plan = plan_assignments(rules, wanted=wanted, seed=seed)

    assert len(set(plan.pairs)) == len(plan.pairs)
    assert set(plan.pairs) <= allowed_pairs(rules)
    assert profile(rules, plan.pairs) == best_by_linear_programme(rules, wanted)
    loads, coverage = (counts([*rules.held, *plan.pairs], side) for side in (0, 1))
    assert all(loads[judge] <= rules.capacity.get(judge, 99) for judge, _ in plan.pairs)
    assert Counter(plan.loads) == loads
    missing = {p: wanted - coverage[p] for p in rules.tracks if coverage[p] < wanted}
    assert {project: short.missing for project, short in plan.short.items()} == missing
    assert sum(plan.groups) == len(rules.tracks)
    assert plan_assignments(reversed_rules(rules), wanted=wanted, seed=seed) == plan


@pytest.mark.parametrize("seed", range(12))
def test_a_plan_is_still_the_best_when_the_network_starts_with_few_of_the_pairs(seed, monkeypatch):
    monkeypatch.setattr(flow, "_OFFERS", 1)
    rng = np.random.default_rng(seed)
    rules = Rules(
        tracks={project: int(rng.integers(3)) for project in range(30)},
        panels={t: rng.choice(24, n, replace=False).tolist() for t, n in enumerate((3, 12, 20))},
        barred=[tuple(pair) for pair in rng.integers(24, size=(120, 2)).tolist()],
        capacity={judge: int(rng.integers(6)) for judge in range(12 + seed)},
        held=list({tuple(pair) for pair in rng.integers(24, size=(15, 2)).tolist()}),
    )
    plan = plan_assignments(rules, wanted=3, seed=seed)
    assert profile(rules, plan.pairs) == best_by_linear_programme(rules, 3)


def test_each_shortfall_names_its_cause():
    rules = Rules(
        tracks={"orphan": "none", "lonely": "small", "torn": "pair", "late": "busy", "ok": "pair"},
        panels={"small": ["a"], "pair": ["b", "c"], "busy": ["d", "e"]},
        barred=[("b", "torn")],
        capacity={"d": 0},
    )
    assert plan_assignments(rules, wanted=2, seed=0).short == {
        "orphan": Shortfall(2, "no-judges"),
        "lonely": Shortfall(1, "too-few-judges"),
        "torn": Shortfall(1, "conflicts"),
        "late": Shortfall(1, "capacity"),
    }


def test_a_review_by_a_judge_who_has_left_still_counts():
    rules = one_track("p", "ab", held=[("left", "p")], barred=[("b", "p")])
    plan = plan_assignments(rules, wanted=3, seed=0)
    assert plan == AssignmentPlan(
        [("a", "p")], {"p": Shortfall(1, "conflicts")}, {"a": 1, "b": 0, "left": 1}, [1]
    )


def test_who_goes_short_depends_on_the_seed_and_not_on_the_id():
    rules = one_track("pqr", "a", capacity={"a": 2})
    short = {p for seed in range(20) for p in plan_assignments(rules, wanted=1, seed=seed).short}
    assert short == set("pqr")


def test_every_two_judges_share_about_equally_many_projects():
    pairs = plan_assignments(Size(60, 10).rules, wanted=3, seed=0).pairs
    teams = [sorted(judge for judge, p in pairs if p == project) for project in range(60)]
    shared = Counter(two for team in teams for two in combinations(team, 2))
    assert len(shared) == 45
    assert set(shared.values()) <= {3, 4, 5}


@pytest.mark.parametrize("seed", range(5))
def test_projects_are_linked_even_when_only_one_ring_can_do_it(seed):
    assert plan_assignments(Size(40, 40).rules, wanted=2, seed=seed).groups == [40]


def test_tracks_without_a_shared_judge_are_reported_as_groups():
    rules = Rules({"p": 1, "q": 1, "r": 2, "s": 3}, {1: "ab", 2: "cd"})
    assert plan_assignments(rules, wanted=2, seed=0).groups == [2, 1, 1]


def test_a_thousand_projects_are_covered_evenly_and_linked():
    plan = plan_assignments(Size(1000, 300, tracks=8).rules, wanted=3, seed=0)
    assert (plan.short, set(plan.loads.values()), plan.groups) == ({}, {10}, [1000])


def test_an_empty_round_has_an_empty_plan():
    assert plan_assignments(Rules({}, {}), wanted=3, seed=0) == AssignmentPlan([], {}, {}, [])


@pytest.mark.parametrize(
    ("rules", "wanted", "cause"),
    [
        (one_track("p", "a"), -1, "wanted must be at least 0"),
        (one_track("p", "a", capacity={"a": -1}), 1, "capacity of 0 or more"),
        (one_track([1.5], "a"), 1, "string or an integer"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rules, wanted, cause):
    with pytest.raises(ValueError, match=cause):
        plan_assignments(rules, wanted=wanted, seed=0)
