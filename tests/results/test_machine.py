"""Runs the state machine, and shows that it catches four faults of 0.2.0 when they are put back.

For a longer search: MACHINE_SEED=7 MACHINE_EVENTS=50 pytest tests/results/test_machine.py
"""

import os
from copy import copy

import pytest
from django.db import connection
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from evenhand.results import outcome, page, release
from evenhand.results.sources import Sources
from tests.results.invariants import WholeEvent

SEED = int(os.environ.get("MACHINE_SEED", "0"))
EVENTS = int(os.environ.get("MACHINE_EVENTS", "12" if connection.vendor == "sqlite" else "2"))
PLACES = ["first", "second", "third"]

pytestmark = [pytest.mark.slow, pytest.mark.django_db]


def test_the_invariants_hold_whatever_happens_in_whichever_order():
    options = settings(
        max_examples=EVENTS,
        stateful_step_count=25,
        phases=[Phase.generate],  # An event takes seconds, so shrinking one would take an hour.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(lambda: WholeEvent()), settings=options)


def each_round_fills_its_own_ladder(monkeypatch):
    def work_out(sources):
        outcomes = []
        for round in sources.event.rounds.all():
            alone = copy(sources)
            vars(alone)["prizes"] = [p for p in sources.prizes if sources.round_of(p) == round]
            outcomes += outcome.work_out(alone)
        return sorted(outcomes, key=lambda one: one.prize.sort_key)

    monkeypatch.setattr(release, "work_out", work_out)


def the_round_that_is_published_first_chooses_first(monkeypatch):
    def prizes(sources):
        when = {r.pk: r.published_at for r in sources.event.rounds.exclude(published_at=None)}
        rounds = [*sorted(when, key=when.get), *sources.orders, *(r.pk for r in sources._rounds)]
        return sorted(
            sources.event.prizes.all(), key=lambda p: rounds.index(sources.round_of(p).pk)
        )

    monkeypatch.setattr(Sources, "prizes", property(prizes))


def a_lower_prizes_decision_holds_its_winners_back(monkeypatch):
    def fill(prize, sources, holdings, fill=outcome._fill):
        holdings = copy(holdings)
        holdings.places = holdings.places | {
            (lower.ladder, sources.projects[id].original): lower
            for lower in sources.prizes[sources.prizes.index(prize) + 1 :]
            if lower.pk in sources.decisions
            for id in sources.decisions[lower.pk].winners
        }
        return fill(prize, sources, holdings)

    monkeypatch.setattr(outcome, "_fill", fill)


def correcting_one_round_leaves_the_others_and_ends_the_warning(monkeypatch):
    def notices(access, results, gone, notices=page.notices, **options):
        is_corrected = any(publication.is_correction for publication in results.publications)
        return [] if is_corrected else notices(access, results, gone, **options)

    monkeypatch.setattr(release, "published_rankings", lambda published: [])
    monkeypatch.setattr(page, "notices", notices)


def a_final_for_first(event):
    yield event.begin(PLACES, scores=[5, 3, 1, 4, 1, 1], final={"kite": 2, "buoy": 5})
    yield event.rank()


def the_runner_up_before_the_grand_prize(event):
    scores, final = [5, 1, 1, 3, 1, 1], {"kite": 5, "buoy": 2}
    yield event.begin(["first", "design"], scores=scores, limit=1, final=final)
    yield event.publish_a_round(round=0)
    yield event.publish_a_round(round=1)


def third_shared_before_first(event):
    yield event.begin(PLACES, scores=[5, 5, 5, 5, 3, 1])
    yield event.settle_a_tie(tie=2, without=0)
    yield event.settle_a_tie(tie=0, without=0)


def the_finals_winner_disqualified(event):
    scores, final = [5, 3, 1, 4, 1, 1], {"kite": 2, "buoy": 5}
    yield event.begin(PLACES[:2], scores=scores, final=final, out="all")
    yield event.disqualify(project="buoy")
    yield event.reopen(round=0, scoring=False)
    yield event.publish_a_round(round=0)


def play(story):
    event = WholeEvent()
    try:
        for _step in story(event):
            for invariant in event.invariants:
                invariant.function(event)
    finally:
        event.teardown()


@pytest.mark.parametrize(
    ("put_back", "story", "complaint"),
    [
        (each_round_fills_its_own_ladder, a_final_for_first, "two places"),
        (
            the_round_that_is_published_first_chooses_first,
            the_runner_up_before_the_grand_prize,
            "order of publishing",
        ),
        (
            a_lower_prizes_decision_holds_its_winners_back,
            third_shared_before_first,
            "wrong winners",
        ),
        (
            correcting_one_round_leaves_the_others_and_ends_the_warning,
            the_finals_winner_disqualified,
            "no notice",
        ),
    ],
)
def test_a_fault_that_is_put_back_breaks_an_invariant(monkeypatch, put_back, story, complaint):
    play(story)
    put_back(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        play(story)
