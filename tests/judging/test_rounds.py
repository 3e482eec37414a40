import json

import pytest
from django.core.management import CommandError, call_command

from tests.world import API, FULL_MARKS, ROUND, Api, body, confirmed, refusal, signed_in

ROUNDS = f"{API}/rounds"
FINAL = {"name": "Final", "scope": "shortlist", "shortlist": ["kite", "buoy"]}


@pytest.fixture
def organizer(world):
    return Api(world.organizer)


def add(api, **values):
    return f"{ROUNDS}/{api.post(ROUNDS, values).json()['id']}"


def assigned(api, round):
    return {project for _judge, project in api.post(f"{round}/assignments").json()["pairs"]}


def test_a_final_spans_tracks_and_starts_with_no_marks(world, organizer):
    final = add(organizer, **FINAL)
    assert assigned(organizer, final) == {"kite", "buoy"}
    assert Api(world.judge).put(f"{final}/reviews/buoy", {"marks": FULL_MARKS}).status_code == 200
    organizer.post(f"{final}/runs")
    rows = organizer.get(f"{final}/runs/1").json()["report"]["projects"]
    assert {row["id"]: row["reviews"] for row in rows} == {"kite": 0, "buoy": 1}


def test_a_shortlist_is_for_organizers_only_and_keeps_projects_that_were_begun(world, organizer):
    final = add(organizer, **FINAL)
    assert "kite" not in body(Api(world.rival).get(ROUNDS)) + body(Api(world.judge).get(final))
    assigned(organizer, final)
    Api(world.judge).put(f"{final}/reviews/buoy", {"marks": FULL_MARKS})
    assert refusal(organizer.patch(final, {"shortlist": ["kite"]})) == (409, "review_started")
    assert organizer.patch(final, {"shortlist": ["buoy"]}).json()["shortlist"] == ["buoy"]
    assert organizer.get(f"{final}/dashboard").json()["progress"]["assigned"] == 3
    assert refusal(organizer.delete(final)) == refusal(organizer.delete(ROUND)) == (409, "in_use")


def test_a_sponsors_round_has_its_own_entrants_panel_and_rubric(world, organizer):
    prize = world.event.prizes.create(external_id="green", name="Greenest", kind="opt_in")
    world.loaf.prizes.add(prize)
    panel = {"judges": ["sea-judge"], "prizes": ["green"]}
    sponsor = add(organizer, name="Sponsor", scope="prizes", **panel)
    organizer.put(f"{sponsor}/rubric", {"criteria": [{"label": "Green", "high": 10}]})
    assert organizer.post(f"{sponsor}/assignments").json()["pairs"] == [["sea-judge", "loaf"]]
    assert (
        Api(world.sea_judge).put(f"{sponsor}/reviews/loaf", {"marks": {"green": 9}}).json()["score"]
        == 9
    )
    assert len(organizer.get(f"{ROUND}/rubric").json()["criteria"]) == 3
    assert list(world.round.decided_prizes()) == []
    assert organizer.get(sponsor).json()["places"] == 1
    assert (
        "already decides" in organizer.post(ROUNDS, FINAL | {"prizes": ["green"]}).json()["detail"]
    )


@pytest.mark.parametrize(
    "wrong",
    [
        {"shortlist": []},
        {"shortlist": ["invented"]},
        {"tracks": ["elsewhere"]},
        {"name": "judging"},
    ],
)
def test_an_unsound_round_is_refused_whole(world, organizer, wrong):
    assert list(organizer.post(ROUNDS, FINAL | wrong).json()["errors"]) == list(wrong)
    assert world.event.rounds.count() == 1


def test_the_admin_proposes_a_final_from_a_ranking(world, organizer):
    organizer.post(f"{ROUND}/runs")
    client, path = (
        signed_in(world.organizer),
        "/admin/judging/round/add/?_changelist_filters=event%3Dhack",
    )
    form = client.get(f"{path}&round=main&run=1").context["adminform"].form
    typed = {field.name: field.value() for field in form if field.value() is not None}
    assert client.post(path, typed | {"name": str(typed["name"])}).status_code == 302
    final = world.event.rounds.get(name="Final")
    assert set(final.projects()) == {world.kite, world.loaf}
    assert confirmed(client, f"/admin/judging/round/{final.pk}/delete/").status_code == 302
    assert world.event.rounds.count() == 1


def test_the_planner_answers_alike_as_a_command_an_api_and_a_page(world, organizer, capsys):
    question = {"projects": 20, "judges": 10, "minutes": 40, "minutes_per_review": 5, "places": 1}
    call_command("plan_event", format="json", **question)
    answer = json.loads(capsys.readouterr().out)
    assert (answer["reviews"], answer["reviews_per_project"]) == (80, 4)
    assert organizer.get(f"{API}/plan", question).json() == answer
    assert "80 reviews fit" in body(signed_in(world.organizer).get("/admin/planner/", question))
    with pytest.raises(CommandError, match="does not fit"):
        call_command("plan_event", minutes=3, minutes_per_review=5)


def test_a_round_that_cannot_be_published_can_still_be_renamed_and_removed(world, organizer):
    prize = world.event.prizes.create(external_id="green", name="Greenest", kind="opt_in")
    sponsor = add(organizer, name="Sponsor", scope="prizes", prizes=["green"])
    organizer.post(f"{sponsor}/runs")
    prize.delete()
    assert refusal(organizer.patch(sponsor, {"name": "judging"})) == (400, "invalid")
    assert organizer.patch(sponsor, {"name": "Empty"}).status_code == 200
    assert organizer.delete(sponsor).status_code == 204
