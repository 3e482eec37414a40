"""The promises in docs/focus.md, on fewer events than its own figures use."""

import pytest

from benchmarks.allocation.outcomes import (
    Outcomes,
    claims_kept,
    forecasts_kept,
    least_regret,
)
from benchmarks.allocation.worlds import DRAWS, Replay, Size
from benchmarks.engine.calibration import calibrate
from judging.engine.allocation import plan_event

pytestmark = pytest.mark.slow

SIZE, EVENTS, SEED = Size(100, 30), 120, 0


@pytest.fixture(scope="module")
def worlds():
    return list(SIZE.worlds(EVENTS, SEED))


@pytest.fixture(scope="module")
def focused(worlds):
    return [world.focused(batch=20) for world in worlds]


def test_focus_at_three_reviews_has_no_more_regret_than_any_method_at_six(worlds, focused):
    assert {len(event.marks) for event in focused} == {300}
    rival = least_regret([world.event(world.even(6)) for world in worlds], SIZE.places)
    assert Outcomes.of(focused, SIZE.places).regret.mean() <= rival.mean()


def test_intervals_and_odds_stay_calibrated_after_focus(focused):
    found = calibrate(Replay.of(focused), EVENTS, SEED, DRAWS)
    assert 0.87 <= found.score_coverage <= 0.93
    assert 0.88 <= found.rank_coverage <= 0.97
    claims = claims_kept(focused, SIZE.places)
    for said, happened in (claims["confidence"], claims["likely"]):
        assert said.mean() == pytest.approx(happened.mean(), abs=0.05)


def test_the_forecast_of_confidence_comes_about_true(worlds):
    forecast, reached, _ = forecasts_kept(worlds[:40], extra=[25])
    assert forecast[1] > forecast[0] + 0.08
    assert forecast[1] == pytest.approx(reached[1], abs=0.05)


def test_the_planner_agrees_with_full_simulation(worlds, focused):
    plan = plan_event(projects=100, judges=30, minutes_per_review=6, minutes=60, places=3)
    even = [world.event(world.even(3)) for world in worlds]
    for said, events in ((plan.even, even), (plan.focused, focused)):
        assert said.top.value == pytest.approx(Outcomes.of(events, 3).top.mean(), abs=0.06)
