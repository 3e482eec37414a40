"""Two organizers at once, and one organizer twice."""

from contextlib import suppress

import pytest

from evenhand.core.errors import Refusal
from evenhand.results.models import Decision, Publication
from evenhand.results.services import decisions, publishing
from evenhand.results.services.decisions import decide_prize, follow_score_order, settle_tie
from evenhand.results.services.publishing import publish
from judging.services.reviews import save_review
from submissions.services.eligibility import create_ruling
from tests.concurrency import at_once
from tests.results.panel import Panel, notices, winners
from tests.voting.polling import VOTE, close_vote, open_vote, stuff
from tests.world import World, refusal


@pytest.fixture
def race(committed):
    """Run services at once on a ranked event, each call with an access of its own."""

    def race(*calls):
        accesses = [world.access(world.organizer) for _call in calls]
        return at_once(*(lambda c=c, a=a: c(a) for c, a in zip(calls, accesses, strict=True)))

    race.world = world = World()
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first", "second")
    panel.rank()
    return race


def give(prize, project):
    return lambda access: decide_prize(access, prize_id=prize, winners=[project], reason="Live")


def meanwhile(monkeypatch, module, name, write):
    """Have another request write just after the module's next call of this function."""
    function = getattr(module, name)

    def overtaken(*args, **options):
        monkeypatch.setattr(module, name, function)
        result = function(*args, **options)
        write()
        return result

    monkeypatch.setattr(module, name, overtaken)


def test_three_clicks_on_publish_make_one_version_and_one_tally(race):
    open_vote(race.world)
    stuff(race.world, 9, choices={"mend": 1})
    close_vote(race.world)
    assert not [one for one in race(publish, publish, publish) if isinstance(one, Refusal)]
    assert [project for _prize, project in winners()] == ["kite", "buoy", "mend"]
    written = ["results.published", "vote.sealed", "vote.published"]
    assert [race.world.actions().count(action) for action in written] == [1, 1, 1]


def test_of_two_decisions_on_one_prize_the_one_that_was_logged_last_stands(race):
    race(give("first", "loaf"), give("first", "mend"), give("first", "mend"))
    logged = [e.data["chosen"] for e in race.world.log() if e.action == "results.decided"]
    assert Decision.objects.get().winners == logged[-1]
    assert logged in ([["loaf"], ["mend"]], [["mend"], ["loaf"]], [["mend"], ["loaf"], ["mend"]])


def test_two_places_given_to_one_project_at_once_are_never_both_published(race):
    _first, second = race(give("first", "mend"), give("second", "mend"))
    [published] = race(publish)
    if isinstance(second, Refusal):
        assert winners() == [("first", "mend"), ("second", "kite")]
    else:
        assert published.code == "prize_undecided"


def test_a_decision_racing_the_publication_is_either_in_it_or_noticed_on_it(race):
    race(publish, give("first", "mend"))
    assert (winners()[0][1], notices()) in [("mend", []), ("kite", ["outdated"])]


def test_a_disqualification_during_publishing_stops_it(world, monkeypatch):
    panel = Panel(world, kite=5, buoy=4)
    panel.prizes("first")
    ruling = {"project_id": "kite", "kind": "disqualify", "reason": "x"}
    colleague = world.access(world.organizer)
    meanwhile(monkeypatch, publishing, "whole_release", lambda: create_ruling(colleague, **ruling))
    assert refusal(panel.publish()) == (409, "run_stale")
    assert not Publication.objects.exists()


@pytest.mark.parametrize(("scored", "plans", "status"), [("final", 1, 201), ("main", 2, 409)])
def test_publishing_a_round_plans_again_only_for_its_own_reviews(
    world, monkeypatch, scored, plans, status
):
    panel, planned = Panel(world, kite=5, buoy=4, loaf=1), []
    round_id = {"main": "main", "final": panel.final([], kite=2, buoy=5)}[scored]
    marks = {criterion.key: 3 for criterion in world.round.rubric.criteria}
    review = {"round_id": round_id, "project_id": "kite", "marks": marks}
    plan, judge = publishing.round_release, world.access(panel.judges[0])
    monkeypatch.setattr(publishing, "round_release", lambda *a: planned.append(a) or plan(*a))
    meanwhile(monkeypatch, publishing, "draft_scorecards", lambda: save_review(judge, **review))
    assert (panel.publish_round().status_code, len(planned)) == (status, plans)


def test_a_vote_that_closes_during_publishing_is_not_published_unsealed(world, monkeypatch):
    panel = Panel(world, kite=5, buoy=4)
    open_vote(world)
    stuff(world, 9, choices={"mend": 1})
    meanwhile(monkeypatch, publishing, "whole_release", lambda: close_vote(world))
    assert refusal(panel.publish()) == (409, "winners_changed")
    panel.publish()
    assert [a for a in world.actions() if a in ("vote.sealed", "vote.published")] == [
        "vote.sealed",
        "vote.published",
    ]


@pytest.mark.parametrize(
    ("planning", "settle"),
    [
        ("board", follow_score_order),
        ("whole_release", lambda a: settle_tie(a, prize_id="first", chosen=["kite", "buoy"])),
    ],
)
def test_settling_a_close_call_does_not_overwrite_what_a_colleague_has_just_decided(
    world, monkeypatch, planning, settle
):
    panel = Panel(world, kite=4, buoy=4, mend=1)
    panel.prizes("first")
    panel.rank()
    meanwhile(monkeypatch, decisions, planning, lambda: panel.decide("first", "mend", reason="x"))
    with suppress(Refusal):
        settle(world.access(world.organizer))
    assert panel.outcome() == {"first": ["mend"]}


@pytest.mark.parametrize("limit", [None, 1])
def test_doing_anything_again_writes_nothing(world, limit):
    panel = Panel(world, kite=5, buoy=4, loaf=3, mend=1)
    panel.prizes("first", "second")
    panel.final(["first"], kite=2, buoy=5)
    world.change_event(max_prizes_per_team=limit)
    open_vote(world)
    stuff(world, 9, choices={"mend": 1})
    close_vote(world)
    panel.decide("second", "loaf", reason="It ran live")
    first, log = panel.publish().json(), world.log()
    assert panel.decide("second", "loaf", reason="It ran live").status_code == 200
    assert [panel.publish().json(), panel.publish(reason="No change").json()] == [first, first]
    assert panel.publish_round().json()["version"] == 1
    assert panel.api.post(f"{VOTE}/publish").json()["version"] == 1
    assert world.log() == log
