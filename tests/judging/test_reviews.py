from datetime import timedelta

import pytest
from django.utils import timezone

from judging.models import Review
from tests.world import API, FULL_MARKS, ROUND, Api, body, refusal, signed_in

MEND = f"{ROUND}/reviews/mend"
PAGE = "/events/hack/judge/main/mend/"
FORM = {"project_version": 1, **{f"marks.{key}": mark for key, mark in FULL_MARKS.items()}}
TICK = timedelta(microseconds=1)


def queue(api):
    return {row["project"]: row["state"] for row in api.get(f"{API}/my/queue").json()["results"]}


def test_a_judge_drafts_submits_and_revises(world):
    api = Api(world.judge)
    draft = api.put(MEND, {"marks": {"impact": 2}, "submit": False}).json()
    assert (draft["state"], draft["score"]) == ("draft", None)
    assert api.put(MEND, {"marks": FULL_MARKS}).json()["score"] == 4.0
    assert api.put(MEND, {"marks": {**FULL_MARKS, "impact": 2}}).json()["score"] == 3.0
    assert world.actions() == ["review.saved", "review.submitted", "review.revised"]
    assert world.log()[1].data == {"round": "main", "project": "mend", "marks": FULL_MARKS}


def test_sending_the_same_review_twice_writes_once(world):
    api = Api(world.judge)
    assert (
        api.put(MEND, {"marks": FULL_MARKS}).json() == api.put(MEND, {"marks": FULL_MARKS}).json()
    )
    assert world.actions() == ["review.submitted"]


def test_a_submitted_review_never_goes_back_to_being_a_draft(world):
    response = Api(world.judge).put(f"{ROUND}/reviews/kite", {"marks": {}, "submit": False})
    assert refusal(response) == (400, "invalid")
    assert world.judge.reviews.get(project=world.kite).score == pytest.approx(14 / 3)


@pytest.mark.parametrize(
    ("marks", "field"),
    [
        ({"impact": 5, "execution": 4}, "marks.originality"),
        ({**FULL_MARKS, "impact": 6}, "marks.impact"),
        ({**FULL_MARKS, "impact": 0}, "marks.impact"),
        ({**FULL_MARKS, "impact": 2.5}, "marks.impact"),
        ({**FULL_MARKS, "impact": None}, "marks.impact"),
        ({**FULL_MARKS, "style": 3}, "marks.style"),
    ],
)
def test_a_wrong_mark_is_named(world, marks, field):
    assert list(Api(world.judge).put(MEND, {"marks": marks}).json()["errors"]) == [field]


def test_the_window_includes_its_first_instant_and_not_its_last(world, freeze):
    api, opens = Api(world.judge), timezone.now()
    closes = opens + timedelta(hours=1)
    world.change_round(opens_at=opens, closes_at=closes)
    answers = []
    for moment in [opens - TICK, opens, closes - TICK, closes]:
        freeze(moment)
        answers.append(api.put(MEND, {"marks": FULL_MARKS}).json().get("code", "saved"))
    assert answers == ["judging_not_open", "saved", "saved", "judging_closed"]


def test_a_late_judge_is_told_so_even_with_a_malformed_body_and_keeps_their_text(world):
    world.change_round(closes_at=timezone.now())
    late = Api(world.judge).generic("PUT", MEND, "{", "application/json")
    assert refusal(late) == (403, "judging_closed")
    page = signed_in(world.judge).post(PAGE, {"marks.impact": "x", "comment": "My <b>notes</b>"})
    assert page.status_code == 403
    assert "Judging has closed." in body(page)
    assert "My &lt;b&gt;notes&lt;/b&gt;</textarea>" in body(page)
    assert world.actions() == ["request.refused", "request.refused"]


def test_an_incomplete_form_keeps_its_marks(world):
    page = body(signed_in(world.judge).post(PAGE, {"project_version": 1, "marks.impact": 4}))
    assert 'name="marks.impact" value="4" required checked' in page
    assert page.count("Give a mark from 1 to 5.") == 2


def test_submitting_leads_to_the_next_project_and_then_to_the_queue(world):
    world.judge.reviews.filter(project=world.loaf).update(state=Review.State.DRAFT)
    client = signed_in(world.judge)
    following = client.post(PAGE, FORM)["Location"]
    assert following == "/events/hack/judge/main/loaf/"
    assert client.post(following, FORM)["Location"] == "/events/hack/judge/"


def test_a_review_points_at_the_version_that_the_judge_was_reading(world):
    world.change_round(opens_at=timezone.now())
    world.open_submissions()
    team = Api(world.participant)
    team.patch(f"{API}/my/draft", {"title": "Kite 2", "revision": 0})
    team.put(f"{API}/my/submission")
    client = signed_in(world.judge)
    client.post("/events/hack/judge/main/kite/", FORM)
    scored = world.judge.reviews.get(project=world.kite).project_version
    assert (scored.number, scored.title) == (1, "Kite")
    assert "newer version" in body(client.get("/events/hack/judge/main/kite/"))
    with pytest.raises(TypeError):
        scored.save()


def test_a_judge_cannot_review_an_unassigned_project_in_their_own_track(world):
    assert refusal(Api(world.peer).put(MEND, {"marks": FULL_MARKS})) == (403, "forbidden")


def test_taking_a_track_takes_effect_at_once_and_giving_it_back_restores_everything(world):
    judge, organizer = Api(world.judge), Api(world.organizer)
    before = queue(judge)
    assert before == {"kite": "submitted", "loaf": "submitted", "mend": "assigned"}

    organizer.patch(f"{API}/people/judge", {"tracks": []})
    assert queue(judge) == {}
    assert judge.get(f"{API}/judges/judge/scores").json()["count"] == 0
    for project in before:
        path = f"{ROUND}/reviews/{project}"
        assert refusal(judge.put(path, {"marks": FULL_MARKS})) == (403, "forbidden")
    assert "2 reviews that you began are locked" in body(
        signed_in(world.judge).get("/events/hack/judge/")
    )
    progress = organizer.get(f"{ROUND}/assignments").json()
    assert (progress["assigned"], progress["submitted"]) == (5, 5)

    organizer.patch(f"{API}/people/judge", {"tracks": ["land"]})
    assert queue(judge) == before
    assert organizer.get(f"{ROUND}/assignments").json()["assigned"] == 6


def test_a_round_can_span_tracks_and_pick_its_panel(world):
    organizer = Api(world.organizer)
    organizer.patch(f"{API}/people/judge", {"tracks": []})
    organizer.patch(ROUND, {"spans_tracks": True, "all_judges": False, "judges": ["judge"]})
    assert len(queue(Api(world.judge))) == 3
    assert queue(Api(world.peer)) == {}
