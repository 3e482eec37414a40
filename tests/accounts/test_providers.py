import time
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
import requests
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from allauth.socialaccount.providers.google.views import GoogleOAuth2Adapter
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from evenhand.settings import reading
from events.models import User
from tests.accounts.helpers import enrol, is_signed_in, sign_in, sign_up, tables_holding
from tests.accounts.providers import CLIENT, answering, openid_provider
from tests.factories import UserFactory
from tests.world import Api, signed_in

CALLBACK = "http://testserver/accounts/oidc/callback/"


@pytest.fixture
def campus(db, settings):
    with openid_provider(CALLBACK) as provider:
        settings.SIGN_IN_PROVIDERS = {"oidc": provider}
        yield provider


def leave(browser, provider="oidc", **more):
    return browser.post("/accounts/provider/", {"provider": provider, **more})


def consent(url, **form):
    return requests.post(url, {"sub": "u-1", **form}, allow_redirects=False).headers["Location"]


def arrive(campus, browser=None, next="", **claims):
    requests.put(f"{campus['url']}/users/u-1", json={"email_verified": True, **claims})
    browser = browser or Client()
    return browser, browser.get(consent(leave(browser, next=next).context["url"]))


def test_a_newcomer_gets_an_account_and_the_places_that_wait(waiting, campus):
    browser, answer = arrive(campus, next="/events/hack/", email=waiting.email.upper(), name="Wen")
    user = User.objects.get(email=waiting.email)
    assert (answer.url, is_signed_in(browser)) == ("/events/hack/", True)
    assert (user.name, user.has_usable_password(), user.places.get()) == ("Wen", False, waiting)
    assert tables_holding("u-1") == set()
    assert arrive(campus, next="https://elsewhere.example/", email=user.email)[1].url == "/"


@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_unverified_address_takes_no_account_and_no_place(waiting, sam, campus, verified):
    accounts = User.objects.count()
    for email in [sam.email, waiting.email]:
        browser, answer = arrive(campus, email=email, email_verified=verified)
        assert (answer.status_code, is_signed_in(browser)) == (403, False)
        assert "Campus has not verified your address" in answer.text
    assert User.objects.count() == accounts


def test_a_verified_account_keeps_its_password_and_replaces_who_was_signed_in(sam, campus):
    browser, _answer = arrive(campus, signed_in(UserFactory()), email=sam.email)
    assert browser.get("/api/v1/me").json()["email"] == sam.email
    assert is_signed_in(sign_in(sam.email))


def test_whoever_signed_up_with_the_address_first_is_shut_out(campus):
    squatter, _answer = sign_up(email := "sam@example.org")
    api = Api(User.objects.get())
    owner, _answer = arrive(campus, email=email)
    assert [is_signed_in(c) for c in [owner, squatter, sign_in(email)]] == [True, False, False]
    assert api.get("/api/v1/me").status_code == 401


def test_a_provider_does_not_go_round_the_second_factor(sam, campus):
    recovery, *_ = enrol(sam)
    browser, answer = arrive(campus, email=sam.email)
    assert (answer.url, is_signed_in(browser)) == ("/accounts/2fa/authenticate/", False)
    browser.post(answer.url, {"code": recovery})
    assert is_signed_in(browser)


@pytest.mark.parametrize("state", [{"is_active": False}, {"is_demo": True}])
def test_an_account_that_may_not_sign_in_stays_out(campus, state):
    browser, answer = arrive(campus, email=UserFactory(**state).email)
    assert (answer.status_code, is_signed_in(browser)) == (403, False)


def test_an_answer_counts_once_and_only_in_the_browser_that_asked(sam, campus, client):
    requests.put(f"{campus['url']}/users/u-1", json={"email": sam.email, "email_verified": True})
    back = consent(leave(client).context["url"])
    assert [c.get(back).status_code for c in [Client(), client, client]] == [400, 302, 400]


def test_declining_leads_back_and_a_wrong_secret_is_explained(campus, client, caplog):
    declined = consent(leave(client).context["url"], action="deny")
    assert client.get(declined).url == "/accounts/login/"
    campus["client_secret"] = "stale"
    assert "Signing in with Campus did not work" in arrive(campus, email="a@example.org")[1].text
    assert "invalid_client" in caplog.text


def test_a_provider_that_fails_is_explained(campus, client):
    back = consent(leave(client).context["url"])
    campus["url"] += "/gone"
    assert [leave(client).status_code, client.get(back).status_code] == [400, 400]


def come_back(browser, provider):
    url = urlsplit(leave(browser, provider).context["url"])
    asked = dict(parse_qsl(url.query))
    browser.get(asked["redirect_uri"], {"state": asked["state"], "code": "granted"})
    return url.hostname, set(asked["scope"].split())


@pytest.mark.parametrize("verified", [True, False])
def test_githubs_shape_of_answer(db, client, settings, monkeypatch, verified):
    settings.SIGN_IN_PROVIDERS = {"github": {"name": "GitHub", **CLIENT}}
    with answering(
        access_token_url={"access_token": "gho_1", "scope": "user:email", "token_type": "bearer"},
        profile_url={"id": 1, "login": "sam-o", "name": None, "email": "shown@example.org"},
        emails_url=[{"email": "sam@example.org", "primary": True, "verified": verified}],
    ) as url:
        for name in ["access_token_url", "profile_url", "emails_url"]:
            monkeypatch.setattr(GitHubOAuth2Adapter, name, f"{url}/{name}")
        assert come_back(client, "github") == ("github.com", {"user:email"})
    assert is_signed_in(client) == verified
    assert (
        list(User.objects.values_list("email", "name")) == [("sam@example.org", "sam-o")] * verified
    )


@pytest.mark.parametrize(
    ("odd", "enters"), [({}, True), ({"email_verified": False}, False), ({"aud": "other"}, False)]
)
def test_googles_shape_of_answer(db, client, settings, monkeypatch, odd, enters):
    settings.SIGN_IN_PROVIDERS = {"google": {"name": "Google", **CLIENT}}
    claims = {"iss": "https://accounts.google.com", "aud": "portal", "exp": time.time() + 60}
    claims |= {"sub": "1", "email": "sam@example.org", "email_verified": True, "given_name": "Sam"}
    token = {"access_token": "ya29.1", "id_token": jwt.encode(claims | odd, "k" * 32)}
    with answering(token=token) as url:
        monkeypatch.setattr(GoogleOAuth2Adapter, "access_token_url", f"{url}/token")
        assert come_back(client, "google") == ("accounts.google.com", {"email", "profile"})
    assert is_signed_in(client) == enters
    assert list(User.objects.values_list("email", "name")) == [("sam@example.org", "Sam")] * enters


def test_without_settings_there_is_no_provider(db, client):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert [leave(client).status_code, client.get(CALLBACK).status_code] == [404, 404]


def test_settings_are_whole_and_safe_or_refused(monkeypatch):
    monkeypatch.setenv("EVENHAND_GITHUB_CLIENT_ID", "portal")
    with pytest.raises(ImproperlyConfigured, match="EVENHAND_GITHUB_CLIENT_SECRET"):
        reading.providers()
    monkeypatch.setenv("EVENHAND_GITHUB_CLIENT_SECRET", "swordfish")
    assert reading.providers() == {"github": {"name": "GitHub", **CLIENT}}
    for part in ["CLIENT_ID", "CLIENT_SECRET", "URL"]:
        monkeypatch.setenv(f"EVENHAND_OIDC_{part}", "http://login.example.org")
    with pytest.raises(ImproperlyConfigured, match="EVENHAND_OIDC_URL should look like https"):
        reading.providers()
