import json
import re

import requests
from playwright.sync_api import expect

from tests.accounts.helpers import NEW_PASSWORD, app_code, code_in, link_in
from tests.accounts.providers import openid_provider
from tests.accounts.smtp import smtp_server
from tests.factories import PASSWORD
from tests.live.browsing import Visitor

EMAIL = "sam@example.org"


def sign_up(visitor):
    visitor.page.goto("/accounts/signup/?next=/accounts/")
    visitor.check_look()
    for label, text in [("Name", "Sam Okafor"), ("Email", EMAIL), ("Password", PASSWORD)]:
        visitor.page.get_by_label(label, exact=True).fill(text)
    visitor.press("Sign up")
    return visitor


def test_with_no_mail_a_person_recovers_exports_and_erases_their_account(serve, browser):
    server = serve("--workers", "1")
    sam = sign_up(Visitor(browser, server))
    sam.check_look()
    sam.press("Sign out")
    sam.follow("Sign in")
    sam.follow("Forgot your password?")
    expect(sam.page.get_by_text("This site sends no mail")).to_be_visible()
    sam.check_look()

    sam.page.goto(server.manage("reset_link", EMAIL, EVENHAND_URL=server.url).strip())
    sam.check_look()
    for field in sam.page.get_by_label("New Password").all():
        field.fill(NEW_PASSWORD)
    sam.press("Set password")
    sam.sign_in(EMAIL, NEW_PASSWORD).follow("Sam Okafor")

    sam.follow("API tokens")
    sam.page.get_by_label("Name").fill("Scoreboard")
    sam.press("Create token")
    sam.check_look()
    bearer = {"Authorization": f"Bearer {sam.page.get_by_label('Your new token').input_value()}"}
    assert sam.page.request.get("/api/v1/me", headers=bearer).json()["email"] == EMAIL
    sam.press("Revoke Scoreboard")
    sam.press("Revoke")
    assert sam.page.request.get("/api/v1/me", headers=bearer).status == 401

    sam.follow("Sam Okafor")
    with sam.page.expect_download() as download:
        sam.page.get_by_role("link", name="Download").click()
    assert json.loads(download.value.path().read_text())["account"]["name"] == "Sam Okafor"
    sam.follow("Erase account")
    sam.check_look()
    sam.press("Erase my account")
    expect(sam.page.get_by_text("Your account has been erased.")).to_be_visible()


def test_with_mail_a_person_verifies_their_address_and_signs_in_by_code(
    serve, browser, monkeypatch
):
    with smtp_server() as smtp:
        monkeypatch.setenv("EMAIL_URL", f"smtp://127.0.0.1:{smtp.port}")
        sam = sign_up(Visitor(browser, serve("--workers", "1")))
        sam.check_look()
        sam.page.goto(link_in(smtp.received.get(timeout=30)))
        sam.check_look()
        sam.press("Verify")
        expect(sam.page.get_by_text("Verified", exact=True)).to_be_visible()

        sam.press("Sign out")
        sam.follow("Sign in")
        sam.check_look()
        sam.follow("Send me a sign-in code")
        sam.check_look()
        sam.page.get_by_label("Email").fill(EMAIL)
        sam.press("Send the code")
        sam.check_look()
        sam.page.get_by_label("Code").fill(code_in(smtp.received.get(timeout=30)))
        sam.press("Sign in")
        sam.follow("Sam Okafor")

        sam.follow("Change address")
        sam.check_look()
        sam.page.get_by_label("New address").fill("sam@example.net")
        sam.page.get_by_label("Your password").fill(PASSWORD)
        sam.press("Send the link")
        sam.page.goto(link_in(smtp.received.get(timeout=30)))
        sam.check_look()
        sam.press("Use this address")
        expect(sam.page.get_by_text("You now sign in as sam@example.net.")).to_be_visible()


def test_a_person_sets_up_a_second_factor_and_signs_in_with_it(serve, browser):
    sam = sign_up(Visitor(browser, serve("--workers", "1")))
    sam.follow("Second factor")
    sam.check_look()
    secret = sam.page.get_by_label("Or give the app this key").input_value()
    sam.page.get_by_label("Code", exact=True).fill(app_code(secret))
    sam.page.get_by_label("Your password").fill(PASSWORD)
    sam.press("Turn on")
    sam.check_look()
    recovery = sam.page.locator("li code").first.inner_text()
    sam.press("Sign out")

    sam.sign_in(EMAIL, PASSWORD).check_look()
    sam.page.get_by_label("Code").fill(recovery)
    sam.press("Sign in")
    sam.page.goto("/accounts/2fa/")
    expect(sam.page.get_by_text("You have 9 recovery codes left.")).to_be_visible()
    sam.check_look()


def test_a_person_signs_in_through_an_openid_provider(serve, browser, monkeypatch):
    with openid_provider() as provider:
        for part, value in provider.items():
            monkeypatch.setenv(f"EVENHAND_OIDC_{part.upper()}", value)
        claims = {"email": EMAIL, "email_verified": True, "name": "Sam Okafor"}
        requests.put(f"{provider['url']}/users/u-1", json=claims)
        sam = Visitor(browser, serve("--workers", "1"))
        # The provider's page links to a stylesheet on the internet.
        sam.page.route(re.compile("^https:"), lambda route: route.abort())
        sam.page.goto("/accounts/login/?next=/accounts/")
        sam.check_look()
        sam.page.get_by_role("button", name="Continue with Campus").click()
        sam.page.locator("input[name=sub]").fill("u-1")
        sam.press("Authorize")
        expect(sam.page.get_by_text("Verified", exact=True)).to_be_visible()
