"""What the dashboard and a judge's pages say is so."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from evenhand.core.errors import Invalid
from events.models import Person, Role
from judging.engine.allocation import Outlook
from judging.floor.models import Floor
from judging.floor.services.paper import enter_score_sheet
from judging.modes import RubricMode
from judging.services.rubrics import revise_rubric
from tests.factories import make_project, make_review
from tests.world import API, FULL_MARKS, ROUND, Api, agreed, body, confirmed, refusal, signed_in

HOME, JUDGING = "/admin/event/hack/rounds/main/", "/events/hack/judge/"


def dashboard(world):
    return body(signed_in(world.organizer).get(HOME))


def paces(world):
    judges = Api(world.organizer).get(f"{ROUND}/dashboard").json()["judges"]
    return {row["judge"]: row["pace"] for row in judges}


def states(project):
    return dict(project.reviews.values_list("judge__external_id", "state"))


def rename_impact(world, *more):
    criteria = [{**vars(c)} for c in world.round.rubric.criteria]
    criteria[0]["label"] = "Sound design"
    revise_rubric(
        world.access(world.organizer), round_id="main", criteria=[*criteria, *more], reason="Typo"
    )


def test_a_judge_who_has_scored_has_joined_and_one_with_no_track_is_shown(world):
    Person.objects.filter(pk=world.judge.pk).update(user=None)
    make_review(
        world.round, world.person("absent", Role.JUDGE, user=None, tracks=[world.sea]), world.buoy
    )
    lost = world.person("lost", Role.JUDGE)
    assert (
        paces(world).items()
        >= {"judge": "on_track", "absent": "not_joined", "lost": "no_track"}.items()
    )
    assert "You have no track yet" in body(signed_in(lost).get(JUDGING))


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({}, "At the recent pace"),
        ({"paused": True}, "No more reviews come in"),
        ({"published_at": timezone.now()}, "Judging is over."),
    ],
)
def test_there_is_a_forecast_only_while_judging_is_open(world, change, says):
    world.change_round(**change)
    assert says in dashboard(world)


def test_imported_reviews_give_no_forecast_and_it_says_why(world):
    world.round.reviews.submitted().update(submitted_at=timezone.now() - timedelta(days=9))
    assert "came in all at once" in dashboard(world)


def test_on_the_floor_what_is_left_is_what_the_baseline_lacks(world):
    world.judge.reviews.filter(project=world.mend).delete()
    Floor.objects.create(round=world.round)
    page = dashboard(world)
    assert ("/ 12<" in page, "Every assigned review is in" in page) == (True, False)


def test_a_clear_leader_is_not_called_in_doubt_while_an_entrant_lacks_reviews(world, monkeypatch):
    sure = Outlook("", ["kite"], [("kite", 1.0)], confidence=1.0, settled=False, with_more={})
    monkeypatch.setattr(RubricMode, "outlooks", lambda *arguments: [sure])
    page = dashboard(world)
    assert ("Some entrants lack reviews" in page, "In doubt" in page) == (True, False)


def test_focus_goes_only_to_judges_who_can_score_and_only_while_they_can(world):
    world.change_round(focus_budget=20)
    make_review(world.round, world.peer, world.mend, [4, 4, 4])
    make_review(world.round, world.sea_judge, make_project(world.sea, "dock"), [4, 4, 4])
    for name, account in [("absent", {"user": None}), ("present", {})]:
        world.person(name, Role.JUDGE, tracks=[world.land, world.sea], **account)
    api = Api(world.organizer)

    api.put(f"{ROUND}/phase", {"phase": "closed"})
    assert refusal(api.post(f"{ROUND}/focus")) == (409, "round_not_open")
    assert "Send the next batch" not in dashboard(world)

    api.put(f"{ROUND}/phase", {"phase": "open"})
    api.post(f"{ROUND}/focus")
    sent_to = world.round.reviews.filter(is_focus=True).values_list("judge__external_id", flat=True)
    assert set(sent_to) == {"present"}


@pytest.mark.parametrize(("stand_in_began", "after"), [(False, {}), (True, {"peer": "submitted"})])
def test_work_that_was_handed_on_comes_back_with_its_draft(world, stand_in_began, after):
    world.change_round(reviews_per_project=1)
    review, admin = f"{ROUND}/reviews/mend", signed_in(world.organizer)
    Api(world.judge).put(review, {"marks": {"impact": 2}, "submit": False})
    confirmed(admin, f"{HOME}judges/judge/relieve/")
    assert "handed Mend to another judge" in body(
        signed_in(world.judge).get(f"{JUDGING}main/mend/", follow=True)
    )
    assert "Give back the 1 handed on" in dashboard(world)
    if stand_in_began:
        Api(world.peer).put(review, {"marks": FULL_MARKS})

    asked = admin.post(f"{HOME}judges/judge/give-back/")
    assert "These go back to Judge (1): Mend." in body(asked)
    agreed(admin, asked)
    assert states(world.mend) == {"judge": "draft", **after}
    assert Api(world.judge).get(review).json()["marks"] == {"impact": 2}


def test_a_button_that_can_do_nothing_says_why(world):
    admin = signed_in(world.organizer)
    make_review(world.round, world.sea_judge, make_project(world.sea, "dock"))
    page = admin.post(f"{HOME}judges/sea-judge/relieve/", follow=True)
    assert "No other judge can take these reviews" in body(page)
    form = {"action": "unassign", "_selected_action": [world.peer.reviews.first().pk]}
    page = admin.post("/admin/judging/review/?event=hack", form, follow=True)
    assert "so not taken back: 1." in body(page)


def test_recusal_promises_nobody_and_going_back_leads_to_the_queue(world):
    judge, review = signed_in(world.sea_judge), f"{JUDGING}main/buoy/"
    recusal = reverse("recusal", args=["hack", "main", "buoy"])
    assert "if one is free" in body(judge.get(recusal))
    judge.post(recusal)
    for page in [
        judge.get(recusal, follow=True),
        judge.get(review, follow=True),
        judge.post(recusal, follow=True),
    ]:
        assert "You are recused from Buoy." in body(page)
    assert judge.post(review, {"action": "autosave"}).status_code == 403


def test_a_review_that_was_sent_back_leads_to_the_next(world):
    rename_impact(world, {"label": "Polish"})
    marks = {f"marks.{key}": 3 for key in [*FULL_MARKS, "polish"]}
    assert signed_in(world.peer).post(f"{JUDGING}main/kite/", marks).url == f"{JUDGING}main/loaf/"


def test_a_renamed_criterion_goes_by_its_label(world):
    rename_impact(world)
    Api(world.judge).put(f"{ROUND}/reviews/kite", {"marks": {**FULL_MARKS, "impact": 1}})
    assert "Sound design 5, Execution 5" in body(signed_in(world.judge).get(f"{JUDGING}main/kite/"))
    heading, first, *_rest = body(Api(world.organizer).get(f"{API}/scores.csv")).splitlines()
    assert ",Sound design,execution,originality," in heading
    assert ",1,4,3," in first
    row = {"project": "Mend", "marks": {**FULL_MARKS, "impact": 9}}
    with pytest.raises(Invalid, match="Row 1: Sound design: Give a mark"):
        enter_score_sheet(world.access(world.organizer), round_id="main", judge="judge", rows=[row])


def test_a_conflicts_team_is_picked_from_a_list(world):
    admin, page = signed_in(world.organizer), "/admin/event/hack/conflicts/"
    assert '<option value="buoy">Team buoy (Buoy)</option>' in body(admin.get(page))
    admin.post(page, {"judge": "judge", "team": "buoy"})
    assert world.event.conflicts.get().team == world.buoy.team
