"""Opening and closing a meeting, and that no mark changes in between."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from evenhand.core.times import override_request_time
from judging.models import Meeting, Review
from tests.floor.phones import FLOOR, LOW, Phone, tap, type_in
from tests.imports.files import load
from tests.meeting.room import AGENDA, CHAIR, MEETING, PAGE, close_round, meet
from tests.world import API, FULL_MARKS, ROUND, Api, body, refusal, signed_in

IS_OPEN = (409, "meeting_open")


@pytest.fixture
def organizer(world):
    return Api(world.organizer)


def marks():
    return list(Review.objects.order_by("pk").values_list("state", "marks"))


def test_it_opens_only_once_judging_has_closed(world, organizer):
    for phase in ["open", "paused"]:
        organizer.put(f"{ROUND}/phase", {"phase": phase})
        assert refusal(organizer.put(MEETING)) == (409, "round_not_closed")
    assert "Close judging first" in body(signed_in(world.organizer).get(CHAIR))
    close_round(world)
    Review.objects.all().delete()
    assert refusal(organizer.put(MEETING)) == (409, "nothing_judged")
    assert (Meeting.objects.count(), world.round.runs.count()) == (0, 0)


def test_judges_see_the_list_only_while_it_is_open(world, organizer):
    judge, chair = signed_in(world.judge), signed_in(world.organizer)
    close_round(world)
    statuses = [judge.get(PAGE).status_code]
    for button in ["open", "open", "close", "close"]:
        chair.post(f"{CHAIR}{button}/")
        statuses.append(judge.get(PAGE).status_code)
    assert statuses == [403, 200, 200, 403, 403]
    assert refusal(Api(world.judge).get(AGENDA)) == (403, "forbidden")
    assert refusal(organizer.get(AGENDA)) == (409, "meeting_closed")
    assert [(e.action, e.actor, e.data) for e in world.log() if "meeting" in e.action] == [
        ("round.meeting_opened", "person:organizer", {"round": "main", "run": 1}),
        ("round.meeting_closed", "person:organizer", {"round": "main"}),
    ]
    assert organizer.put(f"{ROUND}/phase", {"phase": "open"}).status_code == 200


def test_scoring_cannot_start_again_and_the_rubric_is_fixed(world, organizer):
    meet(world)
    later = (timezone.now() + timedelta(days=1)).isoformat()
    rubric = {"criteria": [{"key": "impact", "label": "Impact"}], "reason": "Simpler"}
    answers = [
        organizer.put(f"{ROUND}/phase", {"phase": "open"}),
        organizer.patch(ROUND, {"closes_at": later}),
        organizer.patch(ROUND, {"closes_at": None}),
        organizer.put(f"{ROUND}/rubric", rubric),
    ]
    assert [refusal(answer) for answer in answers] == [IS_OPEN] * 4
    assert organizer.patch(ROUND, {"name": "Panel"}).status_code == 200


def test_a_review_that_waited_through_the_close_and_the_opening_is_refused(world):
    arrived = timezone.now()
    meet(world)
    with override_request_time(arrived):
        sent = Api(world.judge).put(f"{ROUND}/reviews/kite", {"marks": LOW})
    assert refusal(sent) == IS_OPEN


def test_paper_and_phones_wait_until_it_is_closed(world, organizer):
    organizer.post(f"{API}/tables/numbering")
    assert organizer.put(FLOOR).status_code == 200
    type_in(world, {"project": "mend", "marks": FULL_MARKS})
    row, phone, arrived = world.round.taps.get(), Phone(world, world.peer), timezone.now()
    meet(world)
    before = marks()
    with override_request_time(arrived):
        assert phone.send(tap("score", phone.at)) == ["held"]
    accept = {"taps": [world.round.taps.get(status="held").pk], "accept": True}
    assert type_in(world, {"project": "mend", "marks": LOW})["code"] == "meeting_open"
    assert refusal(organizer.delete(f"{FLOOR}/taps/{row.pk}")) == IS_OPEN
    assert refusal(organizer.post(f"{FLOOR}/held", accept)) == IS_OPEN
    assert marks() == before
    organizer.delete(MEETING)
    assert organizer.post(f"{FLOOR}/held", accept).status_code == 200
    assert marks() != before


def test_scores_cannot_be_imported(world):
    meet(world)
    with pytest.raises(CommandError, match="The panel meeting is open"):
        load("Judge,Project,Impact,Execution,Originality\nPeer,Mend,1,2,3\n", event="hack")


def test_publishing_ends_it_and_reopening_does_not_bring_it_back(world, organizer):
    meet(world)
    assert organizer.post(f"{ROUND}/runs/1/publish").status_code < 300
    assert [entry.action for entry in world.log()].count("round.meeting_closed") == 1
    assert refusal(organizer.put(MEETING)) == (403, "results_published")
    assert organizer.post(f"{ROUND}/reopen", {"reason": "x", "scoring": True}).status_code < 300
    assert refusal(Api(world.judge).get(AGENDA)) == (403, "forbidden")


def test_the_rounds_page_says_why_scoring_cannot_reopen(world):
    meet(world)
    page = body(signed_in(world.organizer).get("/admin/event/hack/rounds/main/"))
    assert ("Scoring cannot reopen while" in page, "Open now" in page) == (True, False)


def test_only_one_round_of_several_is_named(world, organizer):
    meet(world)
    assert "Panel meeting:" not in body(signed_in(world.judge).get(PAGE))
    organizer.post(f"{API}/rounds", {"name": "Final"})
    assert "Panel meeting: Judging" in body(signed_in(world.judge).get(PAGE))


def test_judges_are_told_on_their_form(world):
    form = body(signed_in(world.judge).get("/events/hack/judge/main/mend/"))
    assert "If the panel meets, other judges read it, your marks and your answers" in form
