from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from evenhand.core.errors import Forbidden
from evenhand.privacy.erasure import erase_account
from events.accounts.links import issue_reset_link
from events.accounts.services import issue_token
from events.invitations import invitation_url
from events.models import Role, User
from tests.accounts.helpers import (
    NEW_PASSWORD,
    SECRET,
    app_code,
    enrol,
    is_signed_in,
    sign_in,
    sign_in_by_code,
    site_actions,
    tables_holding,
    use_reset_link,
)
from tests.factories import PASSWORD, UserFactory
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.isolation.test_matrix import Visit, clients
from tests.world import Api, refusal, signed_in

PAGE, ASK = "/accounts/2fa/", "/accounts/2fa/authenticate/"


def passes(client, code):
    client.post(ASK, {"code": code})
    return is_signed_in(client)


def api_sign_in(user, **more):
    return Api().post("/api/v1/sign-in", {"email": user.email, "password": PASSWORD, **more})


def test_setting_up_takes_the_password_and_a_code_and_ends_what_began_without_it(sam):
    browser, other, api = signed_in(sam), signed_in(sam), Api(sam)
    secret = browser.get(PAGE).context["secret"]
    form = {"secret": secret, "code": app_code(secret), "password": PASSWORD}
    for wrong in [{"password": "not it"}, {"code": "x"}]:
        refused = browser.post(PAGE, form | wrong)
        assert (refused.status_code, refused.context["secret"]) == (400, secret)
    assert browser.post(PAGE, form | {"secret": "A"}).status_code == 400
    assert not Authenticator.objects.exists()

    codes = browser.post(PAGE, form).context["codes"]
    assert len(set(codes)) == 10
    assert [is_signed_in(browser), is_signed_in(other)] == [True, False]
    assert refusal(api.get("/api/v1/me")) == (401, "invalid_token")
    assert browser.post(PAGE, form).context["codes_left"] == 10  # A reload.
    with pytest.raises(Forbidden):  # A request that was under way.
        issue_token(sam, name="Late", scope="write", days=1)


def test_a_password_is_not_enough_and_each_code_works_once(sam):
    recovery, *_ = enrol(sam)
    browser = sign_in(sam.email)
    assert not is_signed_in(browser)
    assert browser.get("/api/v1/me").status_code == 401
    assert browser.post(
        "/accounts/tokens/", {"name": "x", "scope": "write", "days": 1}
    ).url.startswith("/accounts/login/")
    assert [passes(browser, code) for code in ["", "é", app_code(steps=-4)]] == [False] * 3
    for code in [app_code(steps=1), recovery]:
        assert [passes(sign_in(sam.email), code) for _ in range(2)] == [True, False]
    assert not passes(Client(), app_code())


def test_the_sign_in_goes_on_to_where_it_was_heading(sam, client):
    recovery, *_ = enrol(sam)
    form = {"login": sam.email, "password": PASSWORD, "next": "/accounts/tokens/"}
    assert client.post("/accounts/login/", form).url == ASK
    assert client.post(ASK, {"code": recovery}).url == "/accounts/tokens/"


def test_a_half_made_sign_in_can_be_cancelled(sam):
    recovery, *_ = enrol(sam)
    (browser := sign_in(sam.email)).post("/accounts/logout/")
    assert browser.get("/accounts/login/").status_code == 200
    assert not passes(browser, recovery)


def test_the_api_asks_for_the_code_too(sam):
    recovery, *_ = enrol(sam)
    assert refusal(api_sign_in(sam)) == (400, "code_needed")
    assert refusal(api_sign_in(sam, code="x")) == (400, "invalid")
    assert refusal(api_sign_in(sam, code=recovery, password="no")) == (400, "wrong_password")
    assert not sam.tokens.exists()
    assert api_sign_in(sam, code=recovery).status_code == 201


def test_a_mailed_code_does_not_go_round_it(sam, post):
    recovery, *_ = enrol(sam)
    browser, answer = sign_in_by_code(sam.email, post)
    assert (answer.request["PATH_INFO"], is_signed_in(browser)) == (ASK, False)
    assert passes(browser, recovery)


def test_a_reset_link_does_not_go_round_it_and_ends_a_half_made_sign_in(sam):
    recovery, *_ = enrol(sam)
    halfway = sign_in(sam.email)
    assert not is_signed_in(use_reset_link(issue_reset_link(email=sam.email)).client)
    assert not passes(halfway, recovery)
    browser = sign_in(sam.email, NEW_PASSWORD)
    assert not is_signed_in(browser)
    assert passes(browser, recovery)


def test_an_account_that_is_switched_off_halfway_stays_out(sam):
    recovery, *_ = enrol(sam)
    halfway = sign_in(sam.email)
    User.objects.update(is_active=False)
    assert not passes(halfway, recovery)


def test_guesses_are_limited_across_pages_and_the_api(sam, still_clock):
    recovery, *_ = enrol(sam)
    browser = sign_in(sam.email)
    assert [browser.post(ASK, {"code": "x"}).status_code for _ in range(11)] == [400] * 10 + [429]
    assert refusal(api_sign_in(sam, code=recovery)) == (429, "too_often")


def test_the_secrets_are_encrypted_unexported_and_erased(sam, settings):
    codes = enrol(sam)
    assert [tables_holding(text) for text in [SECRET, *codes]] == [set()] * 11
    export = signed_in(sam).get("/accounts/export/")
    stored = Authenticator.objects.get(type="totp").data["secret"]
    assert export.json()["account"]["email"] == sam.email
    assert [text for text in [SECRET, stored, *codes] if text in export.text] == []
    settings.SECRET_KEY = "another"
    assert refusal(api_sign_in(sam, code=codes[0])) == (409, "second_factor_unreadable")
    erase_account(sam, just_signed_in=True)
    assert not Authenticator.objects.exists()


def test_changing_it_takes_a_code(sam):
    old = enrol(sam)
    browser = signed_in(sam)
    for action in ["codes", "remove"]:
        assert browser.post(PAGE, {"action": action, "code": "x"}).status_code == 400
    new = browser.post(PAGE, {"action": "codes", "code": old[0]}).context["codes"]
    assert browser.post(PAGE, {"action": "remove", "code": old[1]}).status_code == 400
    assert browser.post(PAGE, {"action": "remove", "code": new[0]}).url == PAGE
    assert [is_signed_in(browser), is_signed_in(sign_in(sam.email))] == [True, True]


def test_the_api_sets_it_up_and_takes_it_down(sam):
    body = {"secret": SECRET, "code": app_code(), "password": PASSWORD}
    assert refusal(Api(sam).put("/api/v1/me/2fa", body | {"password": "no"})) == (400, "invalid")
    old = Api(sam).put("/api/v1/me/2fa", body).json()["recovery_codes"]
    api = Api(User.objects.get())
    assert refusal(api.put("/api/v1/me/2fa", body)) == (409, "second_factor_exists")
    new = api.post("/api/v1/me/2fa/recovery-codes", {"code": old[0]}).json()["recovery_codes"]
    assert api.get("/api/v1/me/2fa").json() == {"is_on": True, "recovery_codes_left": 10}
    assert api.post("/api/v1/me/2fa/remove", {"code": new[0]}).status_code == 204
    assert not Authenticator.objects.exists()


def test_an_address_that_could_be_verified_has_to_be(post):
    body = {"secret": SECRET, "code": app_code(), "password": PASSWORD}
    api = Api(UserFactory(password=PASSWORD))
    assert refusal(api.put("/api/v1/me/2fa", body)) == (409, "unverified")


def test_the_operator_resets_it(sam):
    before = signed_in(sam)
    enrol(sam)
    browser, api = signed_in(sam), Api(sam)
    call_command("reset_2fa", sam.email.upper(), stdout=StringIO())
    assert site_actions()[-1] == "account.factor_removed"
    assert [is_signed_in(c) for c in [before, browser, sign_in(sam.email)]] == [False, False, True]
    assert api.get("/api/v1/me").status_code == 401
    with pytest.raises(CommandError, match="no second factor"):
        call_command("reset_2fa", sam.email)


@pytest.mark.parametrize("role", ["organizer", pytest.param("admin", marks=pytest.mark.slow)])
def test_where_it_is_required_no_organizers_route_opens_without_it(world, settings, role):
    targets, client_for = Targets(world), clients(world, role)
    settings.REQUIRE_SECOND_FACTOR = True
    visits = {
        (route, method): Visit(client_for(route), method, targets.path(route, parameters))
        for route, parameters in all_routes().items()
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"]
        if role in (who := allowed(route, method) or ()) and "stranger" not in who
    }
    assert len(visits) > 200
    assert {
        key for key, v in visits.items() if v.writes or v.status not in (302, 403, 404)
    } == set()


def test_an_invitation_gives_the_place_and_the_factor_its_rights(world, settings, sam):
    settings.REQUIRE_SECOND_FACTOR = True
    browser, people = signed_in(sam), "/api/v1/events/hack/people"
    browser.post(invitation_url(world.person("new", Role.ORGANIZER, user=None)))
    assert [browser.get(path).url for path in ["/admin/", "/admin/event/hack/"]] == [PAGE] * 2
    assert refusal(Api(sam).get(people)) == (403, "second_factor_needed")
    enrol(sam)
    assert signed_in(sam).get("/admin/event/hack/").status_code == 200
    assert Api(sam).get(people).status_code == 200


def test_requiring_it_costs_a_judge_nothing(world, settings):
    api, counts = Api(world.judge), []
    for required in [False, False, True]:  # The first fills caches.
        settings.REQUIRE_SECOND_FACTOR = required
        with CaptureQueriesContext(connection) as queries:
            assert api.get("/api/v1/events/hack/my/queue").status_code == 200
        counts.append(len(queries))
    assert counts[1] == counts[2]
