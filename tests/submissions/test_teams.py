from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from django.urls import reverse
from django.utils import timezone

from evenhand.core.errors import Refusal
from evenhand.privacy.erasure import erase_account
from events.models import Role
from events.templatetags.formatting import when
from submissions.selectors.teams import invite_url
from submissions.services.eligibility import create_ruling
from submissions.services.teams import join_team
from tests.concurrency import at_once
from tests.factories import UserFactory
from tests.world import API, Api, World, agreed, body, refusal, signed_in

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


PAGE = "/events/hack/team/"


def test_the_last_member_is_asked_and_can_return_to_the_draft(open_world):
    api, page = Api(open_world.newcomer), signed_in(open_world.newcomer)
    api.post(TEAM, {"name": "Solo"})
    api.patch(f"{API}/my/draft", {"title": "A week's work"})

    question = page.post(PAGE, {"action": "leave"})
    assert "nobody will submit its draft" in body(question)
    assert "Return to Solo" in body(agreed(page, question, follow=True))
    assert refusal(Api(open_world.rival).put(TEAM, {"name": "Solo"})) == (400, "invalid")

    page.post(PAGE, {"action": "create", "name": "Solo"})
    assert api.get(f"{API}/my/draft").json()["title"] == "A week's work"
    assert members(api) == {"newcomer": True}


def test_an_emptied_team_with_no_work_is_dissolved(open_world):
    api = Api(open_world.newcomer)
    api.post(TEAM, {"name": "Solo"})
    api.delete(f"{TEAM}/members/newcomer")
    assert not open_world.event.teams.filter(name="Solo").exists()
    assert signed_in(open_world.organizer).get("/admin/audit/entry/?event=hack").status_code == 200


def test_two_teams_cannot_take_one_name(open_world):
    assert refusal(Api(open_world.newcomer).post(TEAM, {"name": "TEAM KITE"})) == (400, "invalid")
    assert refusal(Api(open_world.rival).put(TEAM, {"name": "Team kite"})) == (400, "invalid")
    Api(open_world.newcomer).post(f"{API}/projects", {"title": "Team kite", "track": "land"})
    assert open_world.newcomer.teams.get().name == "Team kite (2)"


def test_the_team_carries_on_when_its_captain_erases_their_account(open_world):
    erase_account(open_world.participant.user, just_signed_in=True)
    assert members(Api(open_world.teammate)) == {"teammate": True}


def test_a_captain_who_cannot_sign_in_holds_nobody_up(open_world):
    Api(open_world.organizer).post(f"{API}/people/participant/reset")
    assert Api(open_world.teammate).delete(f"{TEAM}/members/participant").status_code == 204


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"max_team_size": 2}, "This team is full."),
        ({"submissions_close": datetime(2020, 1, 1, tzinfo=UTC)}, "Submissions have closed."),
    ],
)
def test_an_invitation_that_cannot_be_followed_says_so_without_a_button(open_world, change, why):
    open_world.change_event(**change)
    page = body(signed_in(open_world.stranger).get(f"/join/{token(open_world.kite.team)}/"))
    assert (why in page, "Join the team" in page) == (True, False)


def test_registering_is_not_offered_after_the_deadline(world):
    page = body(signed_in(world.stranger).get("/events/hack/register/"))
    assert ("Submissions have closed." in page, ">Register<" in page) == (True, False)


def test_an_extension_stands_beside_its_own_countdown(world):
    until = (timezone.now() + timedelta(days=3)).isoformat()
    Api(world.organizer).put(f"{API}/teams/kite/extension", {"until": until, "reason": "Flood"})
    world.kite.team.refresh_from_db()
    page = body(signed_in(world.participant).get("/events/hack/"))
    before_timer = page.partition('role="timer"')[0].rpartition("<dd>")[2]
    assert when(world.kite.team.extended_until, world.event) in before_timer


def test_a_team_that_the_organizers_withdrew_is_not_told_to_submit(open_world):
    Api(open_world.participant).patch(f"{API}/my/draft", {"live_url": "https://example.org/"})
    create_ruling(
        open_world.access(open_world.organizer), project_id="kite", kind="withdraw", reason="Left"
    )
    page = body(signed_in(open_world.participant).get("/events/hack/entry/"))
    assert ('id="unsubmitted" hidden' in page, 'value="submit"' in page) == (True, False)


def test_an_event_that_is_archived_early_locked_its_entries_then(open_world):
    open_world.change_event(archived_at=timezone.now() - timedelta(days=5))
    page = body(signed_in(open_world.participant).get("/events/hack/entry/"))
    assert f"locked on {when(open_world.event.archived_at, open_world.event)}" in page


def test_a_participant_corrects_their_name_on_their_entry_and_a_judge_does_not(world):
    for person in (world.participant, world.judge):
        signed_in(person).post(reverse("profile"), {"name": "Zoë Right"})
        person.refresh_from_db()
    assert "Zoë Right" in body(signed_in(None).get("/events/hack/projects/kite/"))
    assert world.judge.name == "Judge"


def test_a_refused_button_does_not_blank_the_teams_name(open_world):
    page = signed_in(open_world.participant).post(PAGE, {"action": "remove", "person": "gone"})
    assert 'name="name" value="Team kite"' in body(page)
