"""Real `manage.py serve` processes on loopback, and a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import tomllib
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from playwright.sync_api import sync_playwright

from tests.factories import PASSWORD
from tests.live.browsing import Visitor

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


class Server:
    def __init__(self, process, url, data_dir, environment):
        self.process, self.url, self.data_dir, self.environment = (
            process,
            url,
            data_dir,
            environment,
        )
        self.greeting = ""
        for line in process.stdout:
            self.greeting += line
            if line.startswith("Evenhand is at"):
                return
        raise AssertionError(f"The server did not start:\n{self.greeting}")

    @property
    def checker(self):
        return tomllib.loads((self.data_dir / "dogfood.toml").read_text())

    def sign_in(self, role):
        """The address and password, as printed."""
        return next(
            w[1:]
            for w in map(str.split, self.greeting.splitlines())
            if len(w) == 3 and w[0] == role
        )

    def create_admin(self):
        """Returns the address and password."""
        email = "root@example.org"
        arguments = ["createsuperuser", "--no-input", "--email", email]
        self.manage(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        return email, PASSWORD

    def manage(self, *arguments, **variables):
        environment = self.environment | variables
        return subprocess.check_output([*MANAGE, *arguments], env=environment, text=True)


@contextmanager
def own_database():
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    name = f"live_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield {"DATABASE_URL": f"postgres://{urlsplit(url).netloc}/{name}?{urlsplit(url).query}"}
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def serving(data_dir, *arguments, **variables):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        bind = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = os.environ | variables | {"EVENHAND_DATA_DIR": str(data_dir)}
    environment["DJANGO_SETTINGS_MODULE"] = "evenhand.settings"
    command = [*MANAGE, "serve", "--bind", bind, *arguments]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process, f"http://{bind}", data_dir, environment)
        finally:
            process.terminate()


@pytest.fixture
def serve(tmp_path, request):
    def start(*arguments, migrated=True):
        data_dir, database = tmp_path / "data", stack.enter_context(own_database())
        if migrated and not database:
            data_dir.mkdir(mode=0o700)
            shutil.copy(request.getfixturevalue("empty_sqlite"), data_dir / "evenhand.sqlite3")
        return stack.enter_context(serving(data_dir, *arguments, **database))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def browser():
    path = (
        shutil.which("chromium-headless-shell")
        or shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not path and not os.environ.get("CI"):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(monkeypatch, committed, world, live_server, browser):
    """Opens a page of the standing cast's event as somebody, and is far quicker than `serve`."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop running.

    def open_page(who, path, kind=Visitor):
        visitor = kind(browser, live_server)
        visitor.become(who)
        visitor.page.goto(path)
        return visitor

    return open_page
