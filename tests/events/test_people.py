from urllib.parse import urlsplit

import pytest
from guardian.shortcuts import get_perms

from audit.models import Note
from evenhand.core.errors import Hidden
from events.invitations import invitation_url
from events.models import Person, Role, User
from events.services.people import accept_invitation
from tests.concurrency import at_once
from tests.factories import UserFactory, make_review
from tests.world import API, Api, World, agreed, body, confirmed, refusal, signed_in


def invite(world, **fields):
    fields = {"role": "judge", "email": "New@Example.org", "tracks": ["sea"], **fields}
    return Api(world.organizer).post(f"{API}/people", fields)


def link(response):
    return urlsplit(response.json()["invitation_url"]).path


def guardian_perms(user, *targets):
    return [get_perms(User.objects.get(pk=user.pk), target) for target in targets]


def test_accepting_an_invitation_brings_the_guardian_grants(world):
    path, client = link(invite(world)), signed_in(world.stranger)
    client.get(path)
    assert guardian_perms(world.stranger, world.event) == [[]]
    assert client.post(path)["Location"] == "/events/hack/"
    assert guardian_perms(world.stranger, world.event, world.round, world.sea, world.land) == [
        ["judge_event"],
        ["judge_round"],
        ["judge_track"],
        [],
    ]
    assert world.actions() == ["person.added", "person.track_given", "person.claimed"]


def test_a_link_works_for_one_account_only_and_again_for_that_one(world):
    path = link(invite(world))
    first, second = signed_in(world.stranger), signed_in(UserFactory())
    assert [client.post(path).status_code for client in (first, first, second)] == [302, 302, 404]


def test_two_accounts_racing_for_a_link_leave_one_holder(committed):
    place = World().person("wanted", Role.JUDGE, user=None)
    token = invitation_url(place).split("/")[-2]
    rivals = UserFactory.create_batch(4)
    results = at_once(*[lambda user=user: accept_invitation(user, token=token) for user in rivals])
    assert sorted(type(result).__name__ for result in results) == ["Hidden"] * 3 + ["Person"]


def test_a_forged_link_opens_nothing(world):
    token = link(invite(world)).split("/")[-2]
    with pytest.raises(Hidden):
        accept_invitation(world.stranger, token=token[:-2])


def test_nobody_has_two_roles_in_an_event(world):
    token = link(invite(world)).split("/")[-2]
    response = Api(world.participant).post(f"/api/v1/invitations/{token}")
    assert refusal(response) == (409, "already_in_event")
    assert Note.objects.get().text == "POST /api/v1/invitations/…"
    assert refusal(invite(world, email=world.participant.email.upper())) == (400, "invalid")


def test_a_track_of_another_event_cannot_be_given(world):
    response = invite(world, tracks=["elsewhere"])
    assert response.json()["errors"] == {"tracks": ["This event has no track elsewhere."]}
    assert not Person.objects.filter(email="new@example.org").exists()


def test_resetting_a_place_shuts_its_holder_out_and_keeps_their_work(world):
    judge = Api(world.judge)
    path = link(Api(world.organizer).post(f"{API}/people/judge/reset"))
    assert refusal(judge.get(f"{API}/my/scores")) == (403, "forbidden")
    signed_in(world.stranger).post(path)
    assert Api(world.stranger).get(f"{API}/my/scores").json()["count"] == 2


def test_resetting_cancels_the_old_link(world):
    invited = invite(world)
    Api(world.organizer).post(f"{API}/people/{invited.json()['id']}/reset")
    assert signed_in(world.stranger).post(link(invited)).status_code == 404


def test_invitations_go_by_mail_and_a_corrected_address_cancels_the_first(
    world, settings, mailoutbox
):
    api = Api(world.organizer)
    mailing = {"people": ["judge"]}
    assert refusal(api.post(f"{API}/mail-invitations", mailing)) == (409, "no_mail_server")
    settings.MAIL_CONFIGURED = True
    first = invite(world)
    second = api.patch(f"{API}/people/{first.json()['id']}", {"email": "right@example.org"})
    mailing["people"].append(first.json()["id"])
    assert api.post(f"{API}/mail-invitations", mailing).json()["sent"] == 1
    assert [mail.to for mail in mailoutbox] == [["new@example.org"], *[["right@example.org"]] * 2]
    assert link(second) in mailoutbox[-1].body
    assert signed_in(world.stranger).post(link(first)).status_code == 404


def test_a_judge_can_be_removed_only_until_they_begin_a_review(world):
    idle = world.person("idle", Role.JUDGE, tracks=[world.land])
    make_review(world.round, idle, world.kite)
    api = Api(world.organizer)
    assert api.delete(f"{API}/people/idle").status_code == 204
    assert guardian_perms(idle.user, world.event, world.round, world.land) == [[], [], []]
    assert refusal(api.delete(f"{API}/people/judge")) == (409, "person_in_use")
    assert refusal(api.delete(f"{API}/people/participant")) == (409, "person_in_use")
    assert refusal(api.delete(f"{API}/people/organizer")) == (409, "own_place")


class TestInTheAdmin:
    ADD = "/admin/events/person/add/?_changelist_filters=event%3Dhack"

    def test_adding_a_judge_leads_to_their_link(self, world):
        form = {"role": "judge", "email": "new@example.org", "tracks": [world.sea.pk], "_save": ""}
        page = signed_in(world.organizer).post(self.ADD, form, follow=True)
        person = Person.objects.get(email="new@example.org", event=world.event, tracks=world.sea)
        assert invitation_url(person) in body(page)

    def test_another_events_tracks_are_neither_offered_nor_accepted(self, world):
        client = signed_in(world.admin)
        assert "Elsewhere" not in body(client.get(self.ADD))
        form = {"role": "judge", "email": "new@example.org", "tracks": [world.other_track.pk]}
        assert "Select a valid choice" in body(client.post(self.ADD, form))

    def test_a_refused_form_keeps_what_was_typed(self, world):
        form = {"role": "judge", "name": "Typed Name", "email": world.peer.email}
        page = body(signed_in(world.organizer).post(self.ADD, form))
        assert "already has this address" in page
        assert 'value="Typed Name"' in page

    def test_an_action_cannot_reach_into_another_event(self, world):
        form = {"action": "reset_places", "_selected_action": [world.judge.pk]}
        signed_in(world.other_organizer).post("/admin/events/person/?event=other", form)
        assert Person.objects.get(pk=world.judge.pk).user == world.judge.user
        confirmed(signed_in(world.organizer), "/admin/events/person/?event=hack", form)
        assert Person.objects.get(pk=world.judge.pk).user is None

    def test_lists_hold_only_the_organizers_own_event(self, world):
        page = body(signed_in(world.other_organizer).get("/admin/events/person/", follow=True))
        assert world.other_organizer.email in page
        assert world.judge.email not in page


def test_the_api_adds_a_judge_by_name_alone(world):
    api = Api(world.organizer)
    assert api.post(f"{API}/people", {"role": "judge", "name": "Walk In"}).status_code == 201
    assert refusal(api.post(f"{API}/people", {"role": "judge"})) == (400, "invalid")
    assert refusal(api.patch(f"{API}/people/judge", {"name": "", "email": ""})) == (400, "invalid")


def test_whoever_judges_every_track_gets_a_new_one(world):
    everywhere = world.person("everywhere", Role.JUDGE, tracks=[world.land, world.sea])
    admin = signed_in(world.organizer)
    asked = admin.post("/admin/events/track/add/?_changelist_filters=event%3Dhack", {"name": "Air"})
    assert "get this one too (1): Everywhere." in body(asked)
    agreed(admin, asked)
    air = world.event.tracks.get(name="Air")
    assert list(air.judges.all()) == [everywhere]
    assert everywhere.user.has_perm("judge_track", air)
