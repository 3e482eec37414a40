from django.test import Client

from events.accounts.links import address_change_url, issue_reset_link
from events.accounts.services import change_password
from events.models import User
from tests.accounts.helpers import (
    NEW_PASSWORD,
    code_in,
    is_signed_in,
    link_in,
    sign_in,
    sign_in_by_code,
    sign_up,
    tables_holding,
)
from tests.factories import PASSWORD, UserFactory
from tests.world import Api, refusal, signed_in

NEW = "sam@example.net"


def ask(browser, email=NEW, password=PASSWORD):
    return browser.post("/accounts/address/", {"email": email, "password": password})


def test_the_new_address_counts_only_once_its_link_is_used(waiting, sam, post):
    browser, other, old = signed_in(sam), signed_in(sam), sam.email
    ask(browser, waiting.email.upper())
    [message] = post.collect()
    assert message["To"] == waiting.email
    link = link_in(message)
    assert browser.get(link).status_code == 200
    assert not is_signed_in(sign_in(waiting.email))
    assert is_signed_in(sign_in(old))
    assert not sam.places.exists()

    browser.post(link)
    assert list(sam.places.all()) == [waiting]
    clients = [browser, sign_in(waiting.email), other, sign_in(old)]
    assert [is_signed_in(client) for client in clients] == [True, True, False, False]
    assert [notice["To"] for notice in post.collect()] == [old]
    assert browser.post(link).status_code == 400


def test_the_old_mailbox_opens_nothing_afterwards(post):
    sign_up(old := "sam@example.org")
    browser, _answer = sign_in_by_code(old, post)
    (halfway := Client()).post("/accounts/code/", {"email": old})
    code, reset = code_in(post.collect()[-1]), issue_reset_link(email=old)
    ask(browser, password="")
    browser.post(link_in(post.collect()[0]))
    post.collect()
    assert tables_holding(old) == set()
    halfway.post("/accounts/code/confirm/", {"code": code})
    assert not is_signed_in(halfway)
    assert Client().get(reset).context["token_fail"]
    assert is_signed_in(sign_in_by_code(NEW, post)[0])


def test_the_link_is_for_its_own_account_and_lapses_with_the_password(sam):
    link = address_change_url(sam, NEW)
    assert Client().post(link).url.startswith("/accounts/login/")
    assert signed_in(UserFactory()).post(link).status_code == 400
    change_password(sam, password=NEW_PASSWORD)
    assert signed_in(sam).post(link).status_code == 400
    assert not User.objects.filter(email=NEW).exists()


def test_it_takes_the_password_and_a_free_address_and_is_limited(sam, post, still_clock):
    browser, link = signed_in(sam), address_change_url(sam, NEW)
    UserFactory(email=NEW)
    assert ask(browser, "a@example.net", "not it").status_code == 400
    assert [ask(browser).status_code, browser.post(link).status_code] == [409, 409]
    assert post.collect() == []
    assert [ask(browser, f"{n}@example.net").status_code for n in range(3)] == [302, 302, 429]


def test_the_api_changes_it_too(sam, post, settings):
    api, body = Api(sam), {"email": NEW, "password": PASSWORD}
    assert refusal(api.post("/api/v1/me/address", {"email": NEW})) == (400, "invalid")
    api.post("/api/v1/me/address", body)
    key = link_in(post.collect()[0]).split("/")[-2]
    assert api.put(f"/api/v1/me/address/{key}").status_code == 204
    assert api.get("/api/v1/me").json()["email"] == NEW
    settings.MAIL_CONFIGURED = False
    assert refusal(api.post("/api/v1/me/address", body)) == (409, "no_mail")
