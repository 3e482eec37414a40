from django.test import Client

from events.models import User
from tests.accounts.helpers import NEW_PASSWORD, is_signed_in, link_in, sign_in
from tests.factories import PASSWORD
from tests.world import Api, refusal

V1 = "/api/v1"


def holding(answer):
    client = Api()
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {answer.json()['secret']}"
    return client


def get_token(email, password=PASSWORD):
    return Api().post(f"{V1}/sign-in", {"email": email, "password": password})


def test_signing_up_gives_a_token_and_verifying_claims_the_waiting_place(post, waiting):
    details = {"name": "Sam", "email": waiting.email.upper(), "password": PASSWORD}
    client = holding(Api().post(f"{V1}/sign-up", details))
    assert client.get(f"{V1}/me/places").json()["count"] == 0
    assert client.post(f"{V1}/me/verification").status_code == 204
    key = link_in(post.collect()[-1]).split("/")[-2]
    assert client.put(f"{V1}/me/verification/{key}").status_code == 204
    assert client.get(f"{V1}/me/places").json()["results"][0]["id"] == "waiting"


def test_a_weak_password_and_a_taken_address_are_refused(world):
    details = {"name": "Sam", "email": world.stranger.email, "password": "password"}
    assert set(Api().post(f"{V1}/sign-up", details).json()["errors"]) == {"email", "password"}


def test_the_api_and_the_page_share_one_limit_on_wrong_passwords(world):
    email = world.stranger.email
    assert holding(get_token(email)).get(f"{V1}/me").json()["email"] == email
    for _ in range(5):
        assert refusal(get_token(email.upper(), "wrong")) == (400, "wrong_password")
        sign_in(email, "wrong")
    assert refusal(get_token(email)) == (429, "too_often")


def test_a_switched_off_or_demo_account_gets_no_token(world):
    User.objects.filter(pk=world.stranger.pk).update(is_active=False)
    User.objects.filter(pk=world.admin.pk).update(is_demo=True)
    for user in (world.stranger, world.admin):
        assert refusal(get_token(user.email)) == (400, "wrong_password")


def test_changing_the_password_needs_the_current_one_and_ends_other_sessions(world):
    client, elsewhere = Api(world.stranger), sign_in(world.stranger.email)
    wrong = client.put(f"{V1}/me/password", {"current": "wrong", "password": NEW_PASSWORD})
    assert (list(wrong.json()["errors"]), is_signed_in(elsewhere)) == (["current"], True)
    client.put(f"{V1}/me/password", {"current": PASSWORD, "password": NEW_PASSWORD})
    assert get_token(world.stranger.email, NEW_PASSWORD).status_code == 201
    assert not is_signed_in(elsewhere)


def test_a_token_cannot_give_a_password_to_an_account_that_has_none(world):
    world.stranger.set_unusable_password()
    world.stranger.save()
    answer = Api(world.stranger).put(f"{V1}/me/password", {"password": NEW_PASSWORD})
    assert refusal(answer) == (400, "invalid")


def test_a_reset_link_works_once_and_ends_the_tokens(world, post):
    old = Api(world.stranger)
    for email in ("nobody@example.org", world.stranger.email):
        assert Api().post(f"{V1}/password-resets", {"email": email}).status_code == 204
    [message] = post.collect()
    path = f"{V1}/password-resets/{link_in(message).split('/')[-2]}"
    assert refusal(Api().put(path, {"password": "short"})) == (400, "invalid")
    assert Api().put(path, {"password": NEW_PASSWORD}).status_code == 204
    assert refusal(Api().put(path, {"password": PASSWORD})) == (400, "reset_invalid")
    assert refusal(old.get(f"{V1}/me")) == (401, "invalid_token")


def test_without_mail_no_message_is_promised(db):
    answer = Client().post(f"{V1}/password-resets", {"email": "a@example.org"}, "application/json")
    assert refusal(answer) == (409, "no_mail")
