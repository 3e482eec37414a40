from urllib.parse import urlsplit

from evenhand.core.errors import Refusal
from events.models import Role
from submissions.selectors.teams import invite_url
from submissions.services.teams import join_team
from tests.concurrency import at_once
from tests.factories import UserFactory
from tests.world import API, Api, World, body, refusal, signed_in

TEAM = f"{API}/my/team"


def token(team):
    team.refresh_from_db()
    return invite_url(team).split("/")[-2]


def join(who, key):
    return Api(who).post(f"/api/v1/team-invitations/{key}")


def members(api):
    return {member["id"]: member["captain"] for member in api.get(TEAM).json()["members"]}


def codes(results):
    return sorted(result.code if isinstance(result, Refusal) else "joined" for result in results)


def test_a_stranger_registers_starts_a_team_and_brings_a_friend(open_world):
    api = Api(open_world.stranger)
    assert api.post(f"{API}/registration").json() == api.post(f"{API}/registration").json()
    link = urlsplit(api.post(TEAM, {"name": "Oars"}).json()["invite_url"]).path
    page = signed_in(UserFactory(name="A Friend")).post(link, follow=True)
    assert "Members: 2 of 4" in body(page)
    assert list(members(api).values()) == [True, False]


def test_one_team_and_one_role_per_person(open_world):
    key = token(open_world.kite.team)
    assert refusal(join(open_world.rival, key)) == (409, "already_in_team")
    assert refusal(join(open_world.judge, key)) == (409, "already_in_event")
    assert refusal(Api(open_world.rival).post(TEAM, {"name": "Second"})) == (409, "already_in_team")
    assert join(open_world.teammate, key).status_code == 200


def test_registering_never_claims_the_place_held_for_an_address(open_world):
    place = open_world.person("held", Role.PARTICIPANT, user=None, email=open_world.stranger.email)
    assert refusal(Api(open_world.stranger).post(f"{API}/registration")) == (409, "place_held")
    place.refresh_from_db()
    assert place.user is None


def test_the_size_limit_holds_when_many_join_at_once(committed):
    world = World()
    world.open_submissions()
    key, users = token(world.kite.team), UserFactory.create_batch(6)
    results = at_once(*[lambda user=user: join_team(user, token=key) for user in users])
    assert codes(results) == ["joined"] * 3 + ["team_full"] * 3
    assert world.event.people.filter(user__in=users).count() == 3


def test_somebody_joining_three_teams_at_once_ends_up_in_one(committed):
    world = World()
    world.open_submissions()
    keys = [token(project.team) for project in (world.kite, world.loaf, world.mend)]
    results = at_once(*[lambda key=key: join_team(world.stranger, token=key) for key in keys])
    assert codes(results) == ["already_in_team", "already_in_team", "joined"]


def test_replacing_the_link_cancels_the_old_one(open_world):
    old = token(open_world.kite.team)
    Api(open_world.participant).post(f"{TEAM}/link")
    assert refusal(join(open_world.stranger, old)) == (403, "invitation_invalid")
    assert join(open_world.stranger, token(open_world.kite.team)).status_code == 200


def test_a_removed_member_loses_the_draft_and_cannot_walk_back_in(open_world):
    old = token(open_world.kite.team)
    Api(open_world.participant).delete(f"{TEAM}/members/teammate")
    assert refusal(Api(open_world.teammate).get(f"{API}/my/draft")) == (409, "no_team")
    assert refusal(join(open_world.teammate, old)) == (403, "invitation_invalid")


def test_only_the_captain_manages_the_team_and_only_their_own(open_world):
    teammate, captain = Api(open_world.teammate), Api(open_world.participant)
    for response in [
        teammate.delete(f"{TEAM}/members/participant"),
        teammate.put(f"{TEAM}/captain", {"person": "teammate"}),
        teammate.put(TEAM, {"name": "Mine"}),
        teammate.post(f"{TEAM}/link"),
    ]:
        assert refusal(response) == (403, "not_captain")
    rival, invented = (captain.delete(f"{TEAM}/members/{name}") for name in ("rival", "invented"))
    assert (rival.status_code, rival.content) == (404, invented.content)
    captain.put(f"{TEAM}/captain", {"person": "teammate"})
    assert members(captain) == {"participant": False, "teammate": True}


def test_a_leaving_captain_is_succeeded_and_the_last_member_cannot_strand_an_entry(open_world):
    Api(open_world.participant).delete(f"{TEAM}/members/participant")
    last = Api(open_world.teammate)
    assert refusal(last.delete(f"{TEAM}/members/teammate")) == (409, "last_member")
    assert members(last) == {"teammate": True}
    last.delete(f"{API}/my/submission")
    assert last.delete(f"{TEAM}/members/teammate").status_code == 204


def test_an_organizer_corrects_a_name_after_the_deadline(world):
    assert Api(world.organizer).put(f"{API}/teams/kite", {"name": "Kyte"}).json()["name"] == "Kyte"
    page = f"/admin/submissions/team/{world.kite.team.pk}/change/"
    assert signed_in(world.organizer).post(page, {"name": "Night Ferry"}).status_code == 302

    found = Api().get(f"{API}/projects?q=ferry").json()["results"]
    assert [project["id"] for project in found] == ["kite"]
    assert world.actions()[-2:] == ["team.renamed", "team.renamed"]
