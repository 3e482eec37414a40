import re
import time
from base64 import b32decode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.db import connection
from django.test import Client

from audit.models import Entry
from events.accounts.second_factor.services import add_second_factor
from events.mail.dispatcher import MailDispatcher
from tests.factories import PASSWORD

NEW_PASSWORD = "a different staple"
NEW_PASSWORD_FORM = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
SECRET = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"


def app_code(secret=SECRET, steps=0):
    """What an authenticator app shows, worked out without allauth."""
    return TOTP(b32decode(secret), 6, SHA1(), 30).generate(int(time.time()) + 30 * steps).decode()


def enrol(user):
    """Give the user a second factor, and return the recovery codes."""
    return add_second_factor(user, secret=SECRET, code=app_code())


def sign_up(email, name="Sam Okafor", **more):
    client = Client()
    form = {"name": name, "email": email, "password1": PASSWORD, **more}
    return client, client.post("/accounts/signup/", form)


def sign_in(email, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": email, "password": password})
    return client


def sign_in_by_code(email, post, **more):
    client = Client()
    client.post("/accounts/code/", {"email": email})
    form = {"code": code_in(post.collect()[-1]), **more}
    return client, client.post("/accounts/code/confirm/", form, follow=True)


def use_reset_link(link):
    client = Client()
    return client.post(client.get(link)["Location"], NEW_PASSWORD_FORM)


def is_signed_in(client):
    return client.get("/accounts/").status_code == 200


def link_in(message):
    return re.search(r"http\S+", message.get_content())[0]


def code_in(message):
    return re.search(r"^[A-Z0-9-]{6,}(?=\r?$)", message.get_content(), re.MULTILINE)[0]


def site_actions():
    return [entry.action for entry in Entry.objects.filter(chain="site").order_by("number")]


def tables_holding(text):
    def readable(cell):
        return bytes(cell).decode() if isinstance(cell, bytes | memoryview) else str(cell)

    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            if any(text.lower() in readable(c).lower() for row in cursor.fetchall() for c in row):
                found.add(table)
    return found


class Post:
    """Stands where the worker and the recipients' mailboxes do."""

    def __init__(self, server):
        self.server = server

    def collect(self):
        """Send the mail that is due, and return what arrived."""
        MailDispatcher().work()
        return [self.server.received.get() for _ in range(self.server.received.qsize())]
