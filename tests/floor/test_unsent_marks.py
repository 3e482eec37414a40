from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from evenhand.results.services.publishing import publish_round
from events.services.people import update_person
from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from judging.floor.services.walking import sync_phone
from judging.models import Rubric
from judging.services.rounds import set_phase
from judging.services.runs import rank_round
from tests.concurrency import at_once
from tests.floor.phones import FLOOR, Phone, tap
from tests.world import API, FULL_MARKS, Api, World, body, refusal, signed_in

HELD_PAGE = "/admin/event/hack/rounds/main/floor/marks/"


def held(world):
    return Api(world.organizer).get(f"{FLOOR}/taps?status=held").json()["results"]


def settle(world, accept):
    taps = [each["id"] for each in held(world)]
    return Api(world.organizer).post(f"{FLOOR}/held", {"taps": taps, "accept": accept})


def test_a_batch_that_is_sent_again_counts_once(expo):
    phone = Phone(expo, expo.judge)
    *done, here, _last = phone.route
    taps = [tap("score", project) for project in done]
    phone.send(*taps[:2])
    for _again in range(2):
        assert phone.send(*taps, taps[0], at=here) == ["counted"] * 4
        assert phone.at == here
    assert [review.revision for review in expo.round.reviews.all()] == [1, 1, 1]
    assert expo.actions().count("review.submitted") == 3


def test_the_same_tap_from_several_tabs_at_once_counts_once(committed):
    world = World()
    number_tables(world.access(world.organizer))
    set_on_floor(world.access(world.organizer), round_id="main", on=True)
    walk = partial(sync_phone, world.access(world.peer), round_id="main")
    walk()
    answers = at_once(*[partial(walk, taps=[tap("score", "mend")])] * 4)
    assert [answer.receipts[0].status for answer in answers] == ["counted"] * 4
    assert world.actions().count("review.submitted") == 1


def test_a_bad_tap_is_kept_with_its_reason_and_holds_up_no_other(expo):
    phone = Phone(expo, expo.judge)
    one, two, three, four, _five = phone.route
    statuses = phone.send(
        tap("score", one, marks={**FULL_MARKS, "impact": 6}),
        tap("score", two, project_version=7),
        tap("undo", three, undoes="nothing"),
        tap("score", four),
    )
    assert statuses == ["refused", "refused", "refused", "counted"]
    assert expo.round.reviews.get().project.external_id == four
    page = body(signed_in(expo.organizer).get(f"{HELD_PAGE}?show=refused"))
    assert "Give a mark from 1 to 5." in page


def test_marks_count_on_the_rubric_that_the_phone_had(expo):
    phone, old = Phone(expo, expo.judge), expo.round.rubric
    wider = [*old.definition, {"key": "polish", "label": "Polish"}]
    expo.change_round(rubric=Rubric.objects.create(previous=old, number=2, definition=wider))
    phone.say("score", rubric=1)
    assert expo.round.reviews.get().rubric == old
    assert (phone.told["rubric"], len(phone.told["criteria"])) == (2, 4)


def test_marks_for_a_track_that_was_taken_away_do_not_count(expo):
    phone = Phone(expo, expo.judge)
    update_person(expo.boss, person_id="judge", changes={"tracks": ["sea"]})
    assert (phone.send(tap("score", phone.at)), phone.route) == (["refused"], ["buoy"])


def test_a_shared_phone_cannot_send_marks_as_another_judge(expo):
    phone = Phone(expo, expo.judge)
    response = phone.api.post(f"{FLOOR}/walk", {"judge": "peer", "taps": [tap("score", phone.at)]})
    assert refusal(response) == (409, "another_judge")


def test_votes_keep_the_times_at_which_they_were_made(pairwise, freeze):
    freeze(now := timezone.now())
    phone = Phone(pairwise, pairwise.judge)
    one, two, three, four, _five = phone.route
    phone.send(
        tap("seen", one, age=900),
        tap("compare", two, previous=one, winner=two, age=600),
        tap("compare", three, previous=two, winner=two, age=200),
        tap("compare", four, previous=three, winner=four, age=5000),
    )
    made = pairwise.round.comparisons.order_by("pk").values_list("made_at", flat=True)
    assert [now - at for at in made] == [timedelta(seconds=age) for age in (600, 200, 200)]


@pytest.mark.parametrize("phase", ["closed", "paused"])
def test_late_marks_are_held_until_an_organizer_accepts_them(expo, phase):
    phone, organizer = Phone(expo, expo.judge), signed_in(expo.organizer)
    late = [tap("score", project) for project in phone.route[:2]]
    set_phase(expo.boss, round_id="main", phase=phase)
    assert (phone.send(*late), phone.state) == (["held", "held"], "closed")
    assert not expo.round.reviews.exists()
    assert "2 marks are held" in body(organizer.get("/admin/event/hack/rounds/main/floor/"))
    first, _second = [each["id"] for each in held(expo)]
    for _twice in range(2):
        organizer.post(HELD_PAGE, {"tap": [first], "accept": ""})
    assert settle(expo, accept=False).json() == {"changed": 1}
    assert phone.send(*late) == ["counted", "refused"]
    review = expo.round.reviews.submitted().get()
    assert (review.judge, review.marks, review.revision) == (expo.judge, FULL_MARKS, 1)


def test_late_votes_and_a_late_undo_are_accepted_in_order(pairwise):
    phone = Phone(pairwise, pairwise.judge)
    first, mistake = phone.vote()["project"], phone.vote()
    second, third = mistake["project"], phone.at
    set_phase(pairwise.boss, round_id="main", phase="closed")
    statuses = phone.send(
        tap("undo", second, undoes=mistake["key"]),
        tap("compare", second, previous=first, winner=first),
        slip := tap("compare", third, previous=second, winner=third),
        tap("undo", third, undoes=slip["key"]),
    )
    assert statuses == ["held", "held", "held", "counted"]
    assert pairwise.round.comparisons.get().winner.external_id == second
    assert settle(pairwise, accept=True).json() == {"changed": 2}
    assert pairwise.round.comparisons.get().winner.external_id == first


def test_a_mark_accepted_after_publishing_changes_the_results_only_by_a_correction(expo):
    Phone(expo, expo.peer).finish()
    phone = Phone(expo, expo.judge)
    for _table in range(4):
        phone.say("score")
    publish_round(expo.boss, round_id="main", number=rank_round(expo.boss, round_id="main").number)
    assert phone.send(tap("score", phone.at)) == ["held"]
    before = Api().get(f"{API}/results").json()
    assert settle(expo, accept=True).json() == {"changed": 1}
    assert expo.judge.reviews.submitted().count() == 5
    after = Api().get(f"{API}/results").json()
    assert after["results"] == before["results"]
    assert [notice["code"] for notice in after["notices"]] == ["outdated"]
    Api(expo.organizer).post(f"{API}/publish", {"reason": "A phone was offline"})
    corrected = Api().get(f"{API}/results").json()
    assert (corrected["version"], corrected["notices"]) == (2, [])


def test_marks_still_arrive_after_the_round_has_left_the_floor(expo):
    phone = Phone(expo, expo.judge)
    Api(expo.organizer).delete(FLOOR)
    phone.say("score")
    assert (phone.state, expo.judge.reviews.submitted().count()) == ("closed", 1)
