import pytest
from django.urls import reverse

from submissions.models import Membership
from submissions.selectors.eligibility import open_cases
from tests.factories import make_project, make_review
from tests.world import API, ROUND, Api, body, refusal, signed_in

RULINGS = f"{API}/rulings"


@pytest.fixture
def organizer(world):
    return Api(world.organizer)


def cases(api):
    queue = api.get(f"{API}/eligibility").json()["results"]
    return {(case["project"], case["earlier"]): case["reasons"] for case in queue}


def everywhere(world, organizer):
    """The projects according to the gallery, a judge's queue and a fresh ranking."""
    run = organizer.get(f"{ROUND}/runs/{organizer.post(f'{ROUND}/runs').json()['number']}").json()
    queue = Api(world.judge).get(f"{API}/my/queue").json()["results"]
    gallery = {row["id"] for row in Api().get(f"{API}/projects").json()["results"]}
    assert gallery == {row["id"] for row in run["report"]["projects"]}
    assert len(gallery) == world.progress()["projects"]
    return gallery, {row["project"] for row in queue}


def test_the_queue_finds_each_kind_of_duplicate_and_gap(world, organizer):
    fork = make_project(world.sea, "fork", content={"repo_url": "http://www.Example.org/kite.git/"})
    Membership.objects.create(team=fork.team, person=world.rival, imported=True)
    again = make_project(world.sea, "again", content={"title": "KITÉ", "repo_url": ""})
    world.event.projects.filter(pk=again.pk).update(team=world.kite.team)
    assert cases(organizer) == {
        ("fork", "kite"): ["Same repository"],
        ("fork", "loaf"): ["Shared members"],
        ("again", "kite"): ["Same team and title", "Same title and text", "Shared members"],
        ("again", None): ["No description and no link"],
        ("mend", None): ["The team has no members"],
        ("buoy", None): ["The team has no members"],
    }
    organizer.post(f"{API}/questions", {"name": "Why?", "required": True})
    assert cases(organizer)["kite", None] == ["No answer to “Why?”"]


def test_keeping_settles_a_case_until_that_is_reversed(world, organizer):
    make_project(world.sea, "fork", content={"repo_url": "https://example.org/kite"})
    ruling = {"project": "kite", "other": "fork", "kind": "keep", "reason": "A shared template"}
    kept = organizer.post(RULINGS, ruling).json()
    assert organizer.post(RULINGS, ruling).json() == kept
    assert ("fork", "kite") not in cases(organizer)
    organizer.delete(f"{RULINGS}/{kept['id']}")
    assert ("fork", "kite") in cases(organizer)


@pytest.mark.parametrize("kind", ["disqualify", "withdraw"])
def test_an_entry_ruled_out_leaves_every_view_and_comes_back_whole(world, organizer, kind):
    before = everywhere(world, organizer)
    ruling = organizer.post(RULINGS, {"project": "kite", "kind": kind, "reason": "Old code"}).json()
    assert everywhere(world, organizer) == ({"loaf", "mend", "buoy"}, {"loaf", "mend"})
    assert "Old code" in body(signed_in(world.participant).get("/events/hack/team/"))
    organizer.delete(f"{RULINGS}/{ruling['id']}")
    assert everywhere(world, organizer) == before


def test_a_team_cannot_submit_its_way_out_of_a_ruling(open_world, organizer):
    organizer.post(RULINGS, {"project": "kite", "kind": "disqualify", "reason": "Old code"})
    team = Api(open_world.participant)
    assert refusal(team.put(f"{API}/my/submission")) == (409, "ruled_on")
    assert refusal(team.delete(f"{API}/my/submission")) == (409, "ruled_on")


def test_a_merge_keeps_the_earlier_id_and_the_copy_falls_with_it(world, organizer):
    make_review(world.round, world.sea_judge, make_project(world.sea, "fork"), [3, 3, 3])
    merge = {"project": "kite", "other": "fork", "kind": "merge", "reason": "One project"}
    assert organizer.post(RULINGS, merge).json()["project"] == "fork"
    assert everywhere(world, organizer)[0] == {"kite", "loaf", "mend", "buoy"}
    onto_copy = merge | {"project": "loaf"}
    assert refusal(organizer.post(RULINGS, onto_copy)) == (409, "not_in_judging")
    organizer.post(RULINGS, {"project": "kite", "kind": "disqualify", "reason": "Old code"})
    assert everywhere(world, organizer)[0] == {"loaf", "mend", "buoy"}


@pytest.mark.parametrize("kind", ["disqualify", "withdraw"])
def test_the_team_of_a_merged_copy_is_told_why_it_fell(world, organizer, kind):
    organizer.post(RULINGS, {"project": "kite", "kind": "keep", "reason": "For Kite alone"})
    organizer.post(RULINGS, {"project": "loaf", "other": "kite", "kind": "merge", "reason": "One"})
    organizer.post(RULINGS, {"project": "kite", "kind": kind, "reason": "Old code"})
    told = Api(world.rival).get(f"{API}/my/team").json()["rulings"]
    assert [ruling["reason"] for ruling in told] == ["One", "Old code"]
    assert "Old code" in signed_in(world.rival).get("/events/hack/team/").text


def test_the_admin_rules_with_a_reason_and_reverses(world):
    client, path = signed_in(world.organizer), "/admin/event/hack/eligibility/"
    assert client.post(path, {"decision": "withdraw mend", "reason": " "}).status_code == 400
    client.post(path, {"decision": "withdraw mend", "reason": "Nobody came"})
    assert world.mend not in world.event.projects.in_judging()
    client.post(path, {"decision": f"reverse {world.event.rulings.get().external_id}"})
    assert world.actions() == ["project.ruled", "project.ruling_reversed"]


def test_two_teams_with_one_title_and_text_are_a_case_without_a_repository(world):
    same = {"title": "Twin", "summary": "", "repo_url": ""}
    for key, text in [("one", "The same."), ("two", "The same."), ("three", "Its own.")]:
        make_project(world.land, key, content={**same, "description": text})
    pairs = [case for case in open_cases(world.access(world.organizer)) if case.earlier]
    assert [(c.project.id, c.earlier.id, c.reasons) for c in pairs] == [
        ("two", "one", ["Same title and text"])
    ]


def test_any_two_entries_can_be_merged_from_the_page_of_one(world):
    admin = signed_in(world.organizer)
    page = body(admin.get(reverse("admin:project", args=["hack", "kite"])))
    assert '<option value="buoy">Buoy (Team buoy)</option>' in page
    assert 'value="merge kite"' in page
    form = {"decision": "merge kite", "other": "buoy", "reason": "One project"}
    admin.post(reverse("admin:eligibility", args=["hack"]), form)
    assert list(world.kite.copies.all()) == [world.buoy]
