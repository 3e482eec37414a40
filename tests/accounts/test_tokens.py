from datetime import timedelta
from itertools import product
from uuid import uuid4

import pytest
from django.test import Client
from django.utils import timezone

from evenhand.core.errors import Forbidden
from events.accounts.services import issue_token
from events.models import ApiToken, User
from tests.accounts.helpers import site_actions, tables_holding
from tests.factories import PASSWORD, EventFactory
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.world import API, Api, body, confirmed, refusal, signed_in

TOKENS = "/api/v1/me/tokens"


def bearing(secret):
    api = Api()
    api.defaults["HTTP_AUTHORIZATION"] = f"Bearer {secret}"
    return api


def confined(user):
    return bearing(issue_token(user, name="One", scope="write", days=1, event="hack")[1])


def test_the_page_shows_a_secret_once_even_when_it_is_reloaded(world):
    client = signed_in(world.judge)
    form = {"uid": uuid4(), "name": "<b>CI</b>", "scope": "read", "event": "hack", "days": 7}
    page = client.post("/accounts/tokens/", form)
    secret = page.context["secret"]
    assert secret in body(page)
    assert "no-store" in page["Cache-Control"]
    assert bearing(secret).get(f"{API}/my/scores").status_code == 200
    again = client.post("/accounts/tokens/", form)
    assert (again.status_code, ApiToken.objects.count()) == (409, 1)
    assert "&lt;b&gt;CI" in body(again)
    assert secret not in body(again)
    assert (tables_holding(secret), tables_holding("<b>CI")) == (set(), {"events_apitoken"})


def test_revoking_on_the_page_stops_a_token_at_once(world):
    api = Api(world.judge)
    confirmed(signed_in(world.judge), f"/accounts/tokens/{ApiToken.objects.get().uid}/revoke/")
    assert refusal(api.get("/api/v1/me")) == (401, "invalid_token")
    assert site_actions()[:2] == ["token.issued", "token.revoked"]


def test_the_list_holds_ones_own_tokens_without_secrets(world):
    Api(world.peer)
    [listed] = Api(world.judge).get(TOKENS).json()["results"]
    assert set(listed) == {"id", "name", "scope", "event", "created_at", "expires_at"}
    assert listed["id"] == str(world.judge.user.tokens.get().uid)


def test_a_token_that_another_issued_neither_outlasts_nor_survives_it(world):
    api = Api(world.judge)
    parent = ApiToken.objects.get()
    child = bearing(api.post(TOKENS, {"name": "a", "scope": "write", "days": 365}).json()["secret"])
    grandchild = bearing(child.post(TOKENS, {"name": "b", "days": 365}).json()["secret"])
    assert {token.expires_at for token in ApiToken.objects.all()} == {parent.expires_at}
    assert grandchild.get("/api/v1/me").status_code == 200
    assert api.delete(f"{TOKENS}/{parent.uid}").status_code == 204
    assert not ApiToken.objects.exists()


@pytest.mark.parametrize("limits", [{"scope": "read"}, {"scope": "write", "event": "hack"}])
def test_a_limited_token_can_neither_issue_nor_erase(world, limits):
    user = world.judge.user
    token, secret = issue_token(user, name="Limited", days=1, **limits)
    assert bearing(secret).post(TOKENS, {"name": "x", "scope": "write"}).status_code == 403
    assert bearing(secret).post("/api/v1/me/erase", {"password": PASSWORD}).status_code == 403
    with pytest.raises(Forbidden):
        issue_token(user, name="x", scope="write", days=1, parent=token)
    assert list(user.tokens.all()) == [token]


def test_a_confined_token_opens_no_operation_outside_its_event(world):
    targets, api = Targets(world), confined(world.admin)
    assert api.patch(API, {"name": "Renamed"}).status_code == 200
    targets.arguments["slug"] = "other"
    refused = set()
    for (route, parameters), method in product(
        all_routes().items(), ["GET", "POST", "PUT", "PATCH", "DELETE"]
    ):
        if route.startswith("api:") and route != "api:docs":
            answer = api.generic(method, path := targets.path(route, parameters))
            if answer.status_code == 403 and refusal(answer) == (403, "confined_token"):
                refused.add(route)
            elif answer.status_code != 405:
                assert "visitor" in allowed(route, method), (method, route)
                assert answer.getvalue() == Api().generic(method, path).getvalue(), (method, route)
    assert {"api:account_export", "api:event", "api:people"} <= refused
    assert api.get("/api/v1/events/other").content == api.get("/api/v1/events/absent").content


def test_a_confined_token_lists_only_the_events_that_a_visitor_sees(world):
    EventFactory(slug="secret", visibility="draft")
    assert "secret" in body(Api(world.admin).get("/api/v1/events"))
    assert confined(world.admin).get("/api/v1/events").json() == Api().get("/api/v1/events").json()


def test_confining_a_token_does_not_reveal_a_draft_event(world):
    EventFactory(slug="secret", visibility="draft")
    api = Api(world.judge)
    hidden, absent = (api.post(TOKENS, {"name": "x", "event": e}) for e in ["secret", "absent"])
    assert (hidden.status_code, hidden.content) == (403, absent.content)
    assert "Secret" not in body(signed_in(world.judge).get("/accounts/tokens/"))


@pytest.mark.parametrize("bad", [{"days": 0}, {"days": 10**9}, {"scope": "root"}, {"name": "\0"}])
def test_a_bad_request_names_its_field(world, bad):
    assert list(Api(world.judge).post(TOKENS, {"name": "x", **bad}).json()["errors"]) == list(bad)


def test_a_session_issues_a_token_for_as_long_as_it_asks(world, freeze):
    freeze(now := timezone.now())
    signed_in(world.judge).post(TOKENS, {"name": "x", "days": 90}, "application/json")
    token = ApiToken.objects.get()
    assert (token.scope, token.expires_at) == ("read", now + timedelta(days=90))


def test_the_profile_changes_only_the_name(world):
    wanted = {"name": "Jo", "email": "new@example.org", "is_admin": True, "verified_at": "2030"}
    Api(world.judge).patch("/api/v1/me", wanted)
    signed_in(world.peer).post("/accounts/", wanted)
    renamed = User.objects.filter(name="Jo", is_superuser=False, verified_at=None)
    assert {user.email for user in renamed} == {world.judge.user.email, world.peer.user.email}
    assert site_actions().count("account.changed") == 2


def test_the_profile_lists_ones_own_events(world):
    page = body(signed_in(world.judge).get("/accounts/"))
    assert ("Harbour Hack" in page, "Other Hack" in page) == (True, False)
    assert Api(world.judge).get("/api/v1/me/places").json()["results"] == [
        {
            "id": "judge",
            "event": "hack",
            "event_name": "Harbour Hack",
            "role": "judge",
            "name": "Judge",
        }
    ]
    assert Client().get("/accounts/")["Location"] == "/accounts/login/?next=/accounts/"
