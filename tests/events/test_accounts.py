from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from audit.models import Entry
from events.models import ApiToken, Role, User
from tests.factories import PASSWORD, EventFactory, PersonFactory, UserFactory
from tests.world import API, Api, body, refusal, signed_in


def sign_in(user, password=PASSWORD, client=None):
    client = client or Client()
    response = client.post("/accounts/login/", {"login": user.email.upper(), "password": password})
    return client, response


def site_actions():
    return list(
        Entry.objects.filter(chain="site").order_by("number").values_list("action", flat=True)
    )


def test_signing_in_by_email_ignores_case_and_is_audited(world):
    client, response = sign_in(world.judge.user)
    assert response["Location"] == "/"
    assert client.get("/events/hack/judge/").status_code == 200
    assert site_actions() == ["account.signed_in"]


def test_guessing_locks_one_account_and_not_the_venue(world):
    for _ in range(10):
        sign_in(world.judge.user, "a guess")
    assert "Too many failed login attempts" in body(sign_in(world.judge.user)[1])
    assert sign_in(world.peer.user)[1].status_code == 302
    assert site_actions().count("request.refused") == 10


def test_signing_up_with_a_judges_address_claims_nothing(world):
    place = world.person("waiting", Role.JUDGE, user=None, tracks=[world.land])
    client = Client()
    client.post("/accounts/signup/", {"name": "Sam", "email": place.email, "password1": PASSWORD})
    assert User.objects.filter(email=place.email, places=None).exists()
    assert client.get("/events/hack/judge/").status_code == 403


def test_the_operator_creates_the_first_admin(db, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", email="Root@Example.org", interactive=False, verbosity=0)
    client, _response = sign_in(User.objects.get(email="root@example.org"))
    assert "Create an event" in body(client.get("/admin/"))
    assert site_actions() == ["account.created", "admin.made", "account.signed_in"]


def test_only_a_tokens_hash_is_stored(world):
    secret = Api(world.judge).defaults["HTTP_AUTHORIZATION"].split()[1]
    assert secret[4:] not in str(list(ApiToken.objects.values()))


@pytest.mark.parametrize(
    "end",
    [
        lambda: ApiToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda: ApiToken.objects.update(digest="other"),
        lambda: User.objects.update(is_active=False),
    ],
)
def test_a_token_stops_working_at_once(world, end):
    api = Api(world.judge)
    assert api.get(f"{API}/my/scores").status_code == 200
    end()
    assert refusal(api.get(f"{API}/my/scores")) == (401, "invalid_token")


def test_a_read_token_cannot_write(world):
    api = Api(world.organizer, scope="read")
    assert api.get(f"{API}/scores").status_code == 200
    assert refusal(api.patch(API, {"name": "x"})) == (403, "read_only_token")


def test_a_session_reads_the_api_but_needs_its_csrf_token_to_write(world):
    client = Client(enforce_csrf_checks=True)
    client.force_login(world.organizer.user)
    assert client.get(f"{API}/scores").status_code == 200
    assert refusal(client.patch(API, {"name": "x"}, "application/json"))[0] == 403


def test_an_admin_makes_admins_but_cannot_step_down_alone(world):
    client = signed_in(world.admin)
    shown = {"is_active": "on", "initial-is_active": "True"}
    client.post(
        f"/admin/events/user/{world.stranger.pk}/change/",
        {**shown, "is_superuser": "on", "initial-is_superuser": "False"},
    )
    own = client.post(
        f"/admin/events/user/{world.admin.pk}/change/", {**shown, "initial-is_superuser": "True"}
    )
    assert "Ask another admin" in body(own)
    assert set(User.objects.filter(is_superuser=True)) == {world.admin, world.stranger}


def test_an_organizer_cannot_raise_anybody_to_admin(world):
    form = {"is_active": "on", "is_superuser": "on"}
    path = f"/admin/events/user/{world.organizer.user_id}/change/"
    assert signed_in(world.organizer).post(path, form).status_code == 403
    api = Api(world.organizer)
    assert refusal(api.post(f"{API}/people", {"role": "admin", "email": "a@example.org"}))[0] == 400
    api.patch(f"{API}/people/judge", {"is_superuser": True, "role": "organizer"})
    world.judge.refresh_from_db()
    assert world.judge.role == Role.JUDGE
    assert list(User.objects.filter(is_superuser=True)) == [world.admin]


def test_the_account_list_cannot_be_filtered_by_password_hash(world):
    response = signed_in(world.admin).get("/admin/events/user/?password__startswith=md5")
    assert response.status_code == 400


class TestDemoAccounts:
    @pytest.fixture
    def demo_admin(self, db, settings):
        settings.DEMO = True
        return UserFactory(is_demo=True, is_superuser=True)

    def test_password_session_and_token_are_refused_without_demo(self, demo_admin, settings):
        browser, api = sign_in(demo_admin)[0], Api(demo_admin)
        assert (browser.get("/admin/").status_code, api.get("/api/v1/events").status_code) == (
            200,
            200,
        )
        settings.DEMO = False
        assert browser.get("/admin/")["Location"].startswith("/accounts/login/")
        assert refusal(api.get("/api/v1/events")) == (401, "invalid_token")
        client, response = sign_in(demo_admin)
        assert (response.status_code, "_auth_user_id" in client.session) == (403, False)

    def test_even_the_demo_admin_reaches_only_demo_events_and_accounts(self, world, demo_admin):
        EventFactory(slug="showcase", is_demo=True, visibility="draft")
        world.change_event(visibility="draft")
        api, browser = Api(demo_admin), signed_in(demo_admin)
        assert api.get("/api/v1/events/showcase/scores").status_code == 200
        assert refusal(api.get(API)) == (403, "forbidden")
        assert "Harbour" not in body(browser.get("/admin/")) + body(api.get("/api/v1/events"))
        assert world.admin.email not in body(browser.get("/admin/events/user/"))
        for path in [
            f"/admin/events/user/{world.admin.pk}/change/",
            f"/admin/events/person/{world.judge.pk}/change/",
            "/admin/portal/siteentry/",
        ]:
            assert browser.get(path).status_code == 403

    def test_a_place_in_a_real_event_gives_a_demo_account_nothing(self, world, demo_admin):
        PersonFactory(event=world.event, role=Role.ORGANIZER, user=demo_admin)
        assert refusal(Api(demo_admin).get(f"{API}/scores")) == (403, "forbidden")
