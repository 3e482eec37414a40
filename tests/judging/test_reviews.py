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


def test_changes_to_a_submitted_review_count_only_once_submitted_and_the_history_stays(world):
    api, kite = Api(world.judge), f"{ROUND}/reviews/kite"
    saved = api.put(kite, {"marks": {"impact": 1}, "feedback": "Hm", "submit": False}).json()
    assert (saved["state"], saved["score"]) == ("submitted", pytest.approx(14 / 3))
    page = body(signed_in(world.judge).get("/events/hack/judge/main/kite/"))
    assert 'name="marks.impact" value="1" required checked' in page
    revised = api.put(kite, {"marks": FULL_MARKS}).json()
    assert (revised["score"], revised["unsent"]) == (4, {})
    assert [earlier["marks"]["execution"] for earlier in revised["history"]] == [5]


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
    progress = world.progress()
    assert (progress["assigned"], progress["submitted"]) == (5, 5)

    organizer.patch(f"{API}/people/judge", {"tracks": ["land"]})
    assert queue(judge) == before
    assert world.progress()["assigned"] == 6


def test_a_round_can_span_tracks_and_pick_its_panel(world):
    organizer = Api(world.organizer)
    organizer.patch(f"{API}/people/judge", {"tracks": []})
    organizer.patch(ROUND, {"spans_tracks": True, "all_judges": False, "judges": ["judge"]})
    assert len(queue(Api(world.judge))) == 3
    assert queue(Api(world.peer)) == {}


def test_autosave_keeps_a_partial_review_as_a_draft(world):
    form = {"action": "autosave", "marks.impact": 4, "feedback": "So far"}
    assert signed_in(world.judge).post(PAGE, form).json() == {
        "problems": [],
        "fields": {"revision": 1},
        "state": "Draft",
    }
    saved = Api(world.judge).get(MEND).json()
    assert (saved["state"], saved["marks"], saved["feedback"]) == ("draft", {"impact": 4}, "So far")


def test_a_form_is_not_saved_for_whoever_has_signed_in_since(world):
    before = list(Review.objects.values())
    form = FORM | {"typed_by": world.judge.user.uid, "typed_copy": "12"}
    response = signed_in(world.peer).post("/events/hack/judge/main/kite/", form)
    assert (response.status_code, "saved" in response.cookies) == (409, False)
    assert list(Review.objects.values()) == before


def test_the_browser_is_told_to_drop_its_copy_only_once_the_form_is_saved(world, client):
    form = FORM | {"typed_by": world.judge.user.uid, "typed_copy": "12"}
    judge = signed_in(world.judge)
    assert "saved" not in client.post(PAGE, form).cookies
    assert "saved" not in judge.post(PAGE, form | {"marks.impact": 9}).cookies
    assert judge.post(PAGE, form).cookies["saved"].value == "12"


def test_pausing_and_closing_stop_scoring_and_opening_resumes_it(world):
    judge, organizer, answers = Api(world.judge), Api(world.organizer), []
    for phase in ["paused", "open", "closed", "open"]:
        assert organizer.put(f"{ROUND}/phase", {"phase": phase}).json()["phase"] == phase
        answers.append(judge.put(MEND, {"marks": FULL_MARKS}).json().get("code"))
    assert answers == ["judging_paused", None, "judging_closed", None]


def test_practice_gives_a_score_and_stores_nothing(world):
    world.open_submissions()
    before = list(Review.objects.values())
    assert Api(world.judge).post(f"{ROUND}/practice", {"marks": FULL_MARKS}).json() == {"score": 4}
    page = signed_in(world.judge).post("/events/hack/practice/main/", FORM)
    assert "a score of 4.00" in body(page)
    assert (list(Review.objects.values()), world.actions()) == (before, [])


def test_a_judge_sees_their_own_scores_so_far_and_nobody_elses(world):
    so_far = signed_in(world.judge).get(PAGE).context["so_far"]
    assert [(row.title, round(score, 2)) for row, score in so_far] == [
        ("Kite", 4.67),
        ("Loaf", 2.33),
    ]


def test_blind_judging_hides_teams_everywhere_until_the_results_are_out(world):
    def shown_to_the_judge():
        browser = signed_in(world.judge)
        pages = [
            "/events/hack/judge/main/kite/",
            "/events/hack/projects/",
            "/events/hack/projects/kite/",
        ]
        seen = [
            body(browser.get(path)) for path in [*pages, f"{API}/projects", f"{API}/projects/kite"]
        ]
        found = browser.get(f"{API}/projects?q=team").json()["count"]
        return [*("Team kite" in text for text in seen), "Participant" in seen[0], bool(found)]

    assert shown_to_the_judge() == [True] * 7
    organizer = Api(world.organizer)
    organizer.patch(API, {"blind_judging": True})
    assert shown_to_the_judge() == [False] * 7
    organizer.post(f"{ROUND}/runs")
    organizer.post(f"{ROUND}/runs/1/publish")
    assert shown_to_the_judge() == [True] * 7


def test_a_second_tab_cannot_wipe_what_the_first_has_saved(world):
    client = signed_in(world.judge)

    def autosave(tab, **typed):
        return client.post(PAGE, {"action": "autosave", "revision": 0, "editor": tab, **typed})

    assert [autosave("a", feedback=text).status_code for text in ("Some", "Some more")] == [
        200,
        200,
    ]
    assert "another tab" in autosave("b", **{"marks.impact": 2}).json()["problems"][0]
    assert world.judge.reviews.get(project=world.mend).feedback == "Some more"
