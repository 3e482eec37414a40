from datetime import UTC, datetime, timedelta

import pytest

from judging.pairwise.bursts import bursts
from submissions.services.eligibility import create_ruling
from tests.pairwise.duels import agree, compare, counted, ranked
from tests.world import API, ROUND, Api, body, confirmed, refusal, signed_in

NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def span(start, end, **more):
    times = {"starts_at": at(start).isoformat(), "ends_at": at(end).isoformat()}
    return {**times, "reason": "Fire alarm", **more}


@pytest.fixture
def three(expo):
    compare(expo.round, expo.judge, expo.kite, expo.loaf, at=at(0))
    compare(expo.round, expo.judge, expo.mend, expo.loaf, at=at(100))
    compare(expo.round, expo.peer, expo.kite, expo.buoy, at=at(50))
    return expo


@pytest.mark.parametrize(
    ("path", "what", "left"),
    [
        ("exclusions", {"judge": "judge", "reason": "Left early"}, 1),
        ("exclusions", {"judge": "judge", "project": "kite", "reason": "A friend"}, 2),
        ("exclusions", {"judge": "judge", "project": "loaf", "reason": "A friend"}, 1),
        ("excluded-spans", span(0, 100), 1),
        ("excluded-spans", span(0, 100, judge="peer"), 2),
    ],
)
def test_an_exclusion_can_be_undone(three, path, what, left):
    organizer, before = Api(three.organizer), ranked(three)
    made = organizer.post(f"{ROUND}/{path}", what).json()
    assert organizer.post(f"{ROUND}/{path}", what).json()["id"] == made["id"]
    assert counted(three) == left
    assert organizer.get(f"{ROUND}/activity").json()["left_out"] == 3 - left
    assert organizer.delete(f"{ROUND}/{path}/{made['id']}").status_code == 204
    assert ranked(three) == before


def test_a_bad_span_is_refused(three):
    for bad in [span(5, 5), span(0, 5, judge="participant"), span(0, 5, reason=" ")]:
        assert refusal(Api(three.organizer).post(f"{ROUND}/excluded-spans", bad)) == (
            400,
            "invalid",
        )
    assert not three.round.excluded_spans.exists()


def test_the_results_say_how_many_were_left_out_and_then_none_can_be(three):
    organizer = Api(three.organizer)
    organizer.post(f"{ROUND}/excluded-spans", span(0, 60))
    ranked(three)
    organizer.post(f"{ROUND}/runs/1/publish")
    assert "left 2 comparisons out" in body(signed_in(None).get("/events/hack/results/"))
    late = organizer.post(f"{ROUND}/excluded-spans", {})
    assert refusal(late) == (403, "results_published")


def test_conflicts_and_rulings_reach_both_sides_of_a_comparison(three):
    organizer = Api(three.organizer)
    conflict = organizer.post(f"{API}/conflicts", {"judge": "judge", "team": "loaf"}).json()
    create_ruling(
        three.access(three.organizer), project_id="buoy", kind="disqualify", reason="Copied"
    )
    listed = organizer.get(f"{ROUND}/comparisons").json()["results"]
    assert [row["standing"] for row in listed] == ["conflict", "conflict", "project_gone"]
    assert counted(three) == 0
    organizer.delete(f"{API}/conflicts/{conflict['id']}")
    assert counted(three) == 2


@pytest.mark.parametrize(
    ("seconds", "found"),
    [
        ([0, 300, 305, 310, 600], []),
        ([0, 15, 30, 45, 60], []),
        ([306, 0, 300, 302, 304, 600], [(at(302), at(307), 3, 2.0)]),
    ],
)
def test_a_burst_is_three_or_more_hasty_choices_in_a_row(seconds, found):
    assert [tuple(vars(b).values())[1:] for b in bursts(None, list(map(at, seconds)))] == found


def test_a_burst_is_flagged_and_left_out_with_a_click(expo):
    agree(expo, expo.round, expo.best_first, judges=1)
    kite, buoy, loaf, mend = expo.best_first
    for second, pair in enumerate([(mend, kite), (mend, buoy), (loaf, buoy), (loaf, kite)]):
        compare(expo.round, expo.judge, *pair, at=at(second + 0.25))
        compare(expo.round, expo.peer, *pair, at=at(second), on_paper=True)
    organizer, browser = Api(expo.organizer), signed_in(expo.organizer)
    [burst] = organizer.get(f"{ROUND}/activity").json()["bursts"]
    assert (burst["judge"], burst["comparisons"], counted(expo)) == ("judge", 3, 14)
    home = "/admin/event/hack/rounds/main/"
    assert "Implausibly fast voting" in body(browser.get(home))
    browser.post(f"{home}exclude-burst/", {"judge_id": "judge", **burst})
    assert counted(expo) == 11
    assert "Implausibly fast voting" not in body(browser.get(home))
    confirmed(browser, f"/admin/judging/excludedspan/{expo.round.excluded_spans.get().pk}/delete/")
    assert counted(expo) == 14
