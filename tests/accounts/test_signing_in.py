from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from audit.models import Note
from events.invitations import invitation_url
from events.models import User
from events.web.refusals import too_many_requests
from tests.accounts.helpers import (
    NEW_PASSWORD,
    NEW_PASSWORD_FORM,
    code_in,
    is_signed_in,
    link_in,
    sign_in,
    sign_in_by_code,
    sign_up,
    site_actions,
    tables_holding,
    use_reset_link,
)
from tests.factories import PASSWORD, UserFactory
from tests.world import Api, body, refusal, signed_in


def reset_link(email):
    printed = StringIO()
    call_command("reset_link", email, stdout=printed)
    return printed.getvalue().strip()


def test_signing_up_from_an_invitation_leads_back_to_it_and_verifies_nothing(post, waiting):
    path = invitation_url(waiting).removeprefix("https://portal.example")
    assert f'name="next" value="{path}"' in body(Client().get(f"/accounts/signup/?next={path}"))
    client, response = sign_up(waiting.email.upper(), next=path)
    assert response["Location"] == path
    client.post(path)
    user = User.objects.get(places=waiting)
    assert (user.name, user.email, user.verified_at) == ("Sam Okafor", waiting.email, None)


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 201])
def test_a_bad_name_is_refused_and_the_address_kept(db, name):
    _client, response = sign_up("sam@example.org", name=name)
    assert list(response.context["form"].errors) == ["name"]
    assert 'value="sam@example.org"' in body(response)
    assert not User.objects.exists()


def test_a_venue_signs_up_and_asks_for_mail_from_one_address(post):
    for number in range(25):
        email = f"guest{number}@example.org"
        assert sign_up(email)[1].status_code == 302
        for path in ["/accounts/code/", "/accounts/reset/"]:
            assert Client().post(path, {"email": email}).status_code == 302
    assert len(post.collect()) == 75


@pytest.mark.parametrize(
    ("path", "limit"), [("/accounts/code/", 5), ("/accounts/reset/", 3), ("/accounts/verify/", 3)]
)
def test_one_mailbox_cannot_be_flooded(post, path, limit):
    user = UserFactory()
    for _ in range(limit + 2):
        signed_in(user if "verify" in path else None).post(path, {"email": user.email})
    assert len(post.collect()) == limit


def test_a_code_signs_in_and_keeps_next(post, world):
    client, response = sign_in_by_code(world.judge.user.email, post, next="/events/hack/judge/")
    assert response.redirect_chain == [("/events/hack/judge/", 302)]
    assert is_signed_in(client)


def test_a_code_works_only_in_its_own_browser_and_not_after_three_guesses(post):
    user, client, other = UserFactory(), Client(), Client()
    client.post("/accounts/code/", {"email": user.email})
    code = code_in(post.collect()[0])
    other.post("/accounts/code/confirm/", {"code": code})
    for guess in ["A", "B", "C", code]:
        client.post("/accounts/code/confirm/", {"code": guess})
    assert (is_signed_in(client), is_signed_in(other)) == (False, False)
    assert Note.objects.filter(entry__data__code="wrong_code").count() == 3


def test_an_unknown_address_gets_no_mail_and_no_promise_of_one(post):
    for path in ["/accounts/code/", "/accounts/reset/"]:
        page = Client().post(path, {"email": "nobody@example.org"}, follow=True)
        assert "has an account" in body(page)
    assert post.collect() == []


def test_a_mailed_reset_link_ignores_the_host_header_and_does_not_linger(post):
    user = UserFactory()
    Client().post("/accounts/reset/", {"email": user.email}, headers={"Host": "localhost:666"})
    [message] = post.collect()
    assert link_in(message).startswith("https://portal.example/accounts/reset/")
    assert "localhost" not in message.as_string()
    assert tables_holding(link_in(message)[-20:]) == set()
    use_reset_link(link_in(message))
    assert is_signed_in(sign_in(user.email, NEW_PASSWORD))


def test_the_operators_link_works_once_shuts_out_the_rest_and_verifies_nothing(waiting):
    user = UserFactory(email=waiting.email)
    session, api, link = signed_in(user), Api(user), reset_link(waiting.email.upper())
    assert use_reset_link(link)["Location"] == "/accounts/reset/done/"
    assert site_actions()[1:] == ["account.reset_link", "account.changed", "token.revoked"]
    assert "has been used" in body(Client().get(link))
    assert not is_signed_in(session)
    assert refusal(api.get("/api/v1/me")) == (401, "invalid_token")
    assert is_signed_in(sign_in(user.email, NEW_PASSWORD))
    assert User.objects.filter(pk=user.pk, verified_at=None, places=None).exists()


def test_the_operator_is_told_when_there_is_no_account_to_reset(db):
    with pytest.raises(CommandError, match="No account has the address"):
        reset_link("nobody@example.org")
    with pytest.raises(CommandError, match="switched off"):
        reset_link(UserFactory(is_active=False).email)


def test_a_refused_reset_link_stays_out_of_the_log(db):
    link = reset_link(UserFactory().email)
    assert Client(enforce_csrf_checks=True).post(link).status_code == 403
    assert Note.objects.get().text.endswith("-…/")


def test_changing_the_password_ends_the_other_sessions(db):
    user = UserFactory()
    here, elsewhere = sign_in(user.email), sign_in(user.email)
    changed = here.post("/accounts/password/", {"oldpassword": PASSWORD, **NEW_PASSWORD_FORM})
    assert changed["Location"] == "/accounts/"
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)


def test_without_a_mail_server_no_page_promises_mail(db):
    client, _response = sign_up("sam@example.org")
    profile = body(client.post("/accounts/verify/", follow=True))
    assert "sam@example.org" in profile
    assert "verif" not in profile.lower()
    assert "/accounts/code/" not in body(Client().get("/accounts/login/"))
    for path in ["code", "code/confirm", "reset", "reset/sent"]:
        page = Client().post(f"/accounts/{path}/", {"email": "sam@example.org"})
        assert "This site sends no mail" in body(page)


def test_allauths_limits_can_answer_with_the_portals_own_refusal(post, monkeypatch):
    monkeypatch.setattr("evenhand.urls.handler429", too_many_requests, raising=False)
    *_allowed, last = (
        Client().post("/accounts/reset/", {"email": "a@b.example"}) for _ in range(4)
    )
    assert (last.status_code, "too many tries" in body(last)) == (429, True)
    assert site_actions() == ["request.refused"]


def test_one_password_on_many_accounts_is_stopped_and_the_venue_is_not(sam, still_clock, settings):
    settings.SECRET_KEY = "under which the two passwords have different counters"
    weak = UserFactory(password=NEW_PASSWORD)
    for number in range(19):
        sign_in(f"{number}@example.org", NEW_PASSWORD)
    assert is_signed_in(sign_in(weak.email, NEW_PASSWORD))
    sign_in(sam.email, NEW_PASSWORD)
    assert not is_signed_in(sign_in(weak.email, NEW_PASSWORD))
    body = {"email": weak.email, "password": NEW_PASSWORD}
    assert Api().post("/api/v1/sign-in", body).status_code == 429
    assert is_signed_in(sign_in(sam.email))
