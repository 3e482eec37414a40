import itertools
from collections import Counter
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from events.access import Access, Permission
from events.models import Role
from events.services.people import update_person
from judging.floor.api.serializers import DirectionsSerializer
from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables, set_tables
from judging.floor.services.walking import sync_phone
from judging.services.assignments import assign_reviews
from judging.services.conflicts import settle_conflict
from judging.services.focus import focus_in_background
from judging.services.rounds import add_round, update_round
from tests.concurrency import at_once
from tests.factories import make_project, make_review
from tests.floor.phones import FLOOR, Phone, live, tap
from tests.world import FULL_MARKS, Api, World, body, signed_in

LAND = ["kite", "loaf", "mend", "nest", "oven", "pump", "quilt", "raft"]


def change_round(world, **changes):
    update_round(world.boss, round_id="main", changes=changes)


def reviews(world):
    return Counter(world.round.reviews.submitted().values_list("project__external_id", flat=True))


def later(freeze, **span):
    freeze(timezone.now() + timedelta(**span))


def test_a_judge_without_an_account_scores_their_track_once_each_and_is_done(expo):
    phone = Phone(expo, expo.walk_in)
    assert len(phone.route) == 5
    assert DirectionsSerializer(phone.told).data == phone.told
    assert sorted(phone.finish()) == LAND
    assert (phone.state, phone.told["seen"]) == ("done", 8)
    assert [(r.marks, r.on_paper) for r in expo.walk_in.reviews.all()] == [(FULL_MARKS, False)] * 8
    assert expo.log()[-1].actor == "person:walk-in"


def test_whoever_is_there_does_the_work_and_nothing_is_seen_twice_before_all_once(expo):
    change_round(expo, reviews_per_project=2)
    leaver, stayer = Phone(expo, expo.judge), Phone(expo, expo.peer)
    leaver.say("score")
    leaver.send(resting=True)
    for _table in range(7):
        stayer.say("score")
    assert reviews(expo) == dict.fromkeys(LAND, 1)
    stayer.finish()
    assert len(Phone(expo, expo.walk_in).finish()) == 7
    assert reviews(expo) == dict.fromkeys(LAND, 2)


def test_assignments_are_taken_over_and_reviews_from_a_desk_count(expo):
    change_round(expo, reviews_per_project=1)
    make_review(expo.round, expo.judge, expo.kite, [3, 3, 3])
    assign_reviews(expo.boss, round_id="main")
    assert sorted(Phone(expo, expo.walk_in).finish()) == LAND[1:]
    assert expo.round.reviews.filter(project__track=expo.land).count() == 8


def test_conflicts_capacity_and_blind_judging_are_honoured(expo):
    settle_conflict(expo.boss, judge_id="judge", team_id="kite")
    update_person(expo.boss, person_id="peer", changes={"capacity": 2})
    phone = Phone(expo, expo.judge)
    assert phone.told["route"][0]["team"] == f"Team {phone.at}"
    expo.change_event(blind_judging=True)
    phone.send()
    assert "Team" not in str(phone.told) + body(phone.api.get(f"{FLOOR}/entries/{phone.at}"))
    assert sorted(phone.finish()) == LAND[1:]
    assert len(Phone(expo, expo.peer).finish()) == 2


def test_a_judge_cannot_pick_their_own_projects(expo):
    phone = Phone(expo, expo.judge)
    route, [friend, *_rest] = phone.route, set(LAND) - set(phone.route)
    for project in [friend, "buoy", "invented"]:
        assert phone.send(tap("score", project), at=project) == ["refused"]
        assert phone.told["receipts"][0]["problem"] == "You were not sent to this project."
        assert phone.route == route
        assert phone.api.get(f"{FLOOR}/entries/{project}").status_code == 403
    assert reviews(expo) == {}


def test_a_table_is_held_until_its_judge_rests_or_falls_silent(expo, freeze):
    second = expo.person("second", Role.JUDGE, tracks=[expo.sea])
    first, other = Phone(expo, expo.sea_judge), Phone(expo, second)
    assert (first.at, other.state) == ("buoy", "waiting")
    first.send(resting=True)
    other.send()
    assert (first.state, other.at) == ("resting", "buoy")
    later(freeze, minutes=11)
    first.send()
    other.send()
    assert (first.at, other.state) == ("buoy", "waiting")
    other.send(at="buoy")  # They had begun to score it.
    assert other.at == "buoy"


def test_judges_of_two_rounds_do_not_meet_at_a_table(expo):
    values = {"name": "Sponsor", "scope": "shortlist", "shortlist": ["buoy"]}
    sponsor = add_round(expo.boss, values=values).external_id
    set_on_floor(expo.boss, round_id=sponsor, on=True)
    phone, ask = Phone(expo, expo.sea_judge), partial(sync_phone, expo.access(expo.peer))
    assert ask(round_id=sponsor).state == "waiting"
    phone.say("score")
    assert ask(round_id=sponsor).state == "judging"


def test_a_busy_table_comes_back_later(expo, freeze):
    phone = Phone(expo, expo.sea_judge)
    phone.say("busy")
    assert phone.state == "waiting"
    later(freeze, minutes=4)
    phone.send()
    assert phone.at == "buoy"


def test_an_absent_team_is_reported_and_tried_again_for_ever(expo, freeze):
    phone = Phone(expo, expo.sea_judge)
    for times, minutes in enumerate([5, 10, 20, 20, 20], start=1):
        phone.say("absent")
        assert [(a["stand"]["table"], a["times"]) for a in live(expo)["absent"]] == [("9", times)]
        later(freeze, minutes=minutes - 1)
        phone.send()
        assert phone.state == "waiting"
        later(freeze, minutes=2)
        phone.send()
    phone.say("score")
    assert live(expo)["absent"] == []


def test_an_absent_team_is_restored_in_one_step(expo):
    phone, organizer = Phone(expo, expo.sea_judge), signed_in(expo.organizer)
    page = "/admin/event/hack/rounds/main/floor/"
    for restore in [
        partial(organizer.post, page, {"restore": "buoy"}),
        partial(Api(expo.organizer).delete, f"{FLOOR}/absences/buoy"),
    ]:
        phone.say("absent")
        assert "They are back" in body(organizer.get(page))
        restore()
        phone.send()
        assert (phone.at, live(expo)["absent"]) == ("buoy", [])


def test_a_conflict_bars_the_team_from_then_on(expo):
    phone = Phone(expo, expo.judge)
    known = phone.say("conflict")["project"]
    assert [c.team.external_id for c in expo.judge.conflicts.all()] == [known]
    assert phone.send(tap("score", known)) == ["refused"]
    assert {known, *phone.finish()} == set(LAND)
    assert known not in reviews(expo)


@pytest.mark.parametrize("kind", ["score", "busy", "absent", "conflict"])
def test_a_mis_tap_is_undone_and_the_judge_is_back_at_the_table(expo, kind):
    phone = Phone(expo, expo.judge)
    before, mistake = live(expo), phone.say(kind)
    assert phone.undo(mistake) == ["counted"]
    assert (phone.at, live(expo)) == (mistake["project"], before)
    assert (reviews(expo), expo.judge.conflicts.count()) == ({}, 0)
    assert phone.undo(mistake) == ["counted"]
    assert live(expo) == before
    assert sorted(phone.finish()) == LAND


def test_an_undone_review_leaves_nothing_for_the_next_judge_to_read(expo):
    second = expo.person("second", Role.JUDGE, tracks=[expo.sea])
    phone = Phone(expo, expo.sea_judge)
    phone.undo(phone.say("score", comment="Wrong table", feedback="Wrong table"))
    phone.send(resting=True)
    Phone(expo, second).say("score")
    [review] = expo.round.reviews.all()
    assert (review.judge.name, review.comment, review.history.count()) == ("Second", "", 0)


def test_focus_follows_the_baseline_within_its_budget_and_avoids_absent_teams(expo):
    change_round(expo, reviews_per_project=2, focus_budget=3, spans_tracks=True)
    first = Phone(expo, expo.judge)
    away = first.say("absent")["project"]
    first.finish()
    assert not DBTaskResult.objects.exists()
    Phone(expo, expo.peer).finish()
    assert DBTaskResult.objects.filter(task_path__endswith="focus_in_background").exists()
    late = Phone(expo, expo.walk_in)
    assert late.state == "waiting"
    focus_in_background.call(expo.round.pk)
    late.send()
    assert len(late.finish()) >= 2
    Phone(expo, expo.sea_judge).finish()
    focus = expo.round.reviews.filter(is_focus=True)
    assert [review.state for review in focus] == ["submitted"] * 3
    assert (reviews(expo).total(), reviews(expo)[away]) == (2 * 8 + 3, 0)


def test_a_project_without_a_table_is_still_judged_and_is_reported(expo):
    set_tables(expo.boss, places={"buoy": ("", "")})
    phone = Phone(expo, expo.sea_judge)
    assert (phone.at, phone.told["route"][0]["table"], live(expo)["without_table"]) == (
        "buoy",
        "",
        1,
    )


def test_each_vote_compares_with_the_project_just_seen(pairwise):
    phone = Phone(pairwise, pairwise.walk_in)
    seen = phone.finish()
    made = pairwise.round.comparisons.order_by("pk")
    assert sorted(seen) == LAND
    assert [(c.loser.external_id, c.winner.external_id) for c in made] == [
        *itertools.pairwise(seen)
    ]
    assert (pairwise.round.reviews.count(), live(pairwise)["baseline_in"]) == (0, 8)


def test_a_vote_is_undone_and_cast_the_other_way(pairwise):
    phone = Phone(pairwise, pairwise.judge)
    first = phone.vote()["project"]
    phone.undo(phone.vote())
    assert (phone.told["previous"]["project"], pairwise.round.comparisons.count()) == (first, 0)
    phone.say("compare", previous=first, winner=first)
    assert pairwise.round.comparisons.get().winner.external_id == first


def test_a_judge_cannot_keep_comparing_with_a_favourite(pairwise):
    phone = Phone(pairwise, pairwise.judge)
    favourite, second = phone.vote()["project"], phone.vote()["project"]
    assert phone.send(tap("compare", phone.at, previous=favourite, winner=favourite)) == ["held"]
    assert phone.send(tap("compare", favourite, previous=second, winner=favourite)) == ["held"]
    assert phone.send(tap("score", phone.at)) == ["refused"]
    assert pairwise.round.comparisons.count() == 1


def test_a_remote_round_makes_nobody_wait_and_shows_the_entry(pairwise):
    set_on_floor(pairwise.boss, round_id="main", on=False)
    second = pairwise.person("second", Role.JUDGE, tracks=[pairwise.sea])
    phones = [Phone(pairwise, judge) for judge in (pairwise.sea_judge, second)]
    assert [(phone.at, phone.told["route"][0]["table"]) for phone in phones] == [("buoy", "")] * 2
    assert "https://example.org/buoy" in phones[0].api.get(f"{FLOOR}/entries/buoy").json()["html"]


def test_a_tap_asks_no_more_queries_as_the_event_grows(expo):
    def queries():
        phone = Phone(expo, expo.judge)
        with CaptureQueriesContext(connection) as asked:
            phone.say("score")
        return len(asked)

    before = queries()
    for number in range(10):
        make_project(expo.land, f"more-{number}")
        Phone(expo, expo.person(f"more-{number}", Role.JUDGE, user=None, tracks=[expo.land]))
    assert queries() == before


@pytest.mark.parametrize("mode", ["rubric", "pairwise"])
@pytest.mark.slow
def test_fifty_judges_at_once_are_never_sent_to_the_same_table(committed, mode):
    world = World()
    world.round.reviews.all().delete()
    world.boss = world.access(world.organizer)
    for number in range(52):
        make_project(world.land, f"more-{number}")
    judges = [world.person(f"j{n}", Role.JUDGE, user=None, tracks=[world.land]) for n in range(50)]
    change_round(world, mode=mode)
    number_tables(world.boss)
    set_on_floor(world.boss, round_id="main", on=True)
    accesses = [
        Access(world.event, "judge", frozenset({Permission.JUDGE}), person=j) for j in judges
    ]
    taps = [[] for _judge in judges]
    for _wave in range(2):
        asking = zip(accesses, taps, strict=True)
        answers = at_once(*(partial(sync_phone, a, round_id="main", taps=t) for a, t in asking))
        tables = [a.itinerary.plan.stands[a.route[0]].project for a in answers]
        assert len(set(tables)) == 50
        taps = [[tap("score" if mode == "rubric" else "seen", table)] for table in tables]
    assert world.round.taps.filter(status="counted").count() == 50


def test_a_criterion_that_is_added_sends_a_judge_who_was_done_back_for_that_mark(expo):
    phone = Phone(expo, expo.judge)
    seen = phone.finish()
    expo.add_criterion()
    phone.send()
    assert (phone.route, phone.told["route"][0]["marks"]) == (seen[:5], FULL_MARKS)
    completed = phone.say("score", marks=FULL_MARKS | {"polish": 2})
    assert phone.at == seen[1]
    assert (phone.undo(completed), phone.at) == (["counted"], seen[0])
    while phone.at:
        phone.say("score", marks=FULL_MARKS | {"polish": 2})
    assert (phone.state, phone.told["seen"]) == ("done", 8)
    assert [review.is_done for review in expo.judge.reviews.all()] == [True] * 8
