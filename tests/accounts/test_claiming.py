import time

import pytest
from django.test import Client
from django.utils import timezone

from audit.models import Note
from evenhand.core.errors import Forbidden
from events.accounts.addresses import claim_waiting_places, verify_by_code
from events.accounts.links import verification_url
from events.accounts.services import change_password, issue_token
from events.models import Event, Role, User
from events.services.people import reset_place
from tests.accounts.helpers import (
    NEW_PASSWORD,
    NEW_PASSWORD_FORM,
    is_signed_in,
    link_in,
    sign_in,
    sign_in_by_code,
    sign_up,
    use_reset_link,
)
from tests.concurrency import at_once
from tests.factories import PersonFactory, UserFactory
from tests.world import Api, World, body, refusal, signed_in

QUEUE = "/events/hack/judge/"


def verified(email, **fields):
    return UserFactory(email=email, verified_at=timezone.now(), **fields)


def test_the_link_mailed_at_sign_up_claims_the_waiting_place(post, world, waiting):
    client, _response = sign_up(waiting.email)
    link = link_in(post.collect()[0])
    assert link.startswith("https://portal.example/accounts/verify/")
    client.get(link)
    assert client.get(QUEUE).status_code == 403
    assert "Welcome to Harbour Hack" in body(client.post(link, follow=True))
    assert client.get(QUEUE).status_code == 200
    assert world.actions()[-1] == "person.claimed"
    assert is_signed_in(sign_in(waiting.email))


def test_a_verification_link_expires(waiting, monkeypatch):
    user = UserFactory(email=waiting.email)
    link, later = verification_url(user), time.time() + 3 * 86400 + 5
    monkeypatch.setattr(time, "time", lambda: later)
    assert "This link has expired" in body(signed_in(user).post(link))
    assert not user.places.exists()


def test_a_place_made_later_is_claimed_at_the_next_sign_in(waiting):
    verified(waiting.email)
    assert sign_in(waiting.email).get(QUEUE).status_code == 200


def test_a_place_that_was_reset_is_not_claimed_by_address(world, waiting):
    user = verified(waiting.email)
    assert claim_waiting_places(user) == [waiting]
    reset_place(world.access(world.organizer), person_id="waiting")
    assert sign_in(user.email).get(QUEUE).status_code == 403


def test_an_archived_events_places_stay_unclaimed(waiting, monkeypatch):
    archived = property(lambda event: timezone.now(), lambda event, value: None)
    monkeypatch.setattr(Event, "archived_at", archived, raising=False)
    assert claim_waiting_places(verified(waiting.email)) == []


def test_unverified_and_demo_accounts_claim_nothing(world, waiting):
    world.change_event(is_demo=True)
    assert claim_waiting_places(UserFactory.build(email=waiting.email)) == []
    assert claim_waiting_places(verified(waiting.email, is_demo=True)) == []


def test_a_role_already_held_is_kept_and_other_events_are_still_claimed(world, waiting):
    user = verified(waiting.email)
    world.person("entrant", Role.PARTICIPANT, user=user)
    other = PersonFactory(event=world.other_event, role=Role.JUDGE, user=None, email=user.email)
    assert claim_waiting_places(user) == [other]


def test_two_sign_ins_at_once_claim_a_place_once(committed):
    world = World()
    user = verified(world.person("waiting", Role.JUDGE, user=None).email)
    claims = at_once(*[lambda: claim_waiting_places(user)] * 2)
    assert (sorted(map(len, claims)), world.actions()) == ([0, 1], ["person.claimed"])


def test_a_code_costs_a_verified_account_nothing(post):
    user = verified("sam@example.org", last_login=timezone.now())
    api = Api(user)
    sign_in_by_code(user.email, post)
    assert (is_signed_in(sign_in(user.email)), api.get("/api/v1/me").status_code) == (True, 200)


class TestASquatter:
    """Somebody has signed up with the address of a judge who has not arrived yet."""

    @pytest.fixture(autouse=True)
    def squat(self, post, waiting):
        self.email = waiting.email
        self.session, _response = sign_up(self.email)
        self.user = User.objects.get(email=self.email)
        self.api = Api(self.user)
        self.link = link_in(post.collect()[0])

    def assert_shut_out(self):
        assert (is_signed_in(self.session), is_signed_in(sign_in(self.email))) == (False, False)
        assert refusal(self.api.get("/api/v1/me")) == (401, "invalid_token")

    def test_gains_nothing_when_the_owner_follows_the_link(self, world):
        assert Client().post(self.link)["Location"].startswith("/accounts/login/")
        assert Note.objects.get().text == "POST /accounts/verify/…/"
        assert signed_in(world.stranger).post(self.link).status_code == 400
        assert sign_in(self.email).get(QUEUE).status_code == 403

    def test_is_shut_out_when_the_owner_signs_in_by_code(self, post):
        owner, page = sign_in_by_code(self.email, post)
        assert "old password and API tokens no longer work" in body(page)
        assert owner.get(QUEUE).status_code == 200
        self.assert_shut_out()
        owner.post("/accounts/password/set/", NEW_PASSWORD_FORM)
        assert is_signed_in(sign_in(self.email, NEW_PASSWORD))

    def test_is_shut_out_when_the_owner_resets_the_password(self, post):
        Client().post("/accounts/reset/", {"email": self.email})
        use_reset_link(link_in(post.collect()[0]))
        owner = sign_in(self.email, NEW_PASSWORD)
        owner.post(self.link)
        assert owner.get(QUEUE).status_code == 200
        self.assert_shut_out()

    def test_cannot_finish_a_request_that_was_under_way(self):
        verify_by_code(User.objects.get(email=self.email))
        with pytest.raises(Forbidden):
            issue_token(self.user, name="late", scope="write", days=1)
        with pytest.raises(Forbidden):
            change_password(self.user, password=NEW_PASSWORD)
