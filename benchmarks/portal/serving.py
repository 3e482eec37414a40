"""gunicorn on loopback, and a client for it."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.core.files.base import ContentFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from events.accounts.services import issue_token
from events.models import User

CSRF = "x" * 32


@dataclass(frozen=True)
class Answer:
    status: int
    location: str
    body: bytes


@contextmanager
def serving(application: str) -> Iterator[int]:
    """One worker, whose port is given."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        command = [
            *(sys.executable, "-m", "gunicorn", f"benchmarks.portal.wsgi:{application}()"),
            *("--bind", f"fd://{listener.fileno()}", "--worker-class", "gthread"),
            *("--keep-alive", "3600", "--timeout", "0", "--graceful-timeout", "1"),
            *("--log-level", "error", "--no-control-socket"),
        ]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                yield listener.getsockname()[1]
            finally:
                server.terminate()


class Caller:
    """One person: a session for pages, and a token for the API."""

    def __init__(self, port: int, user: User | None) -> None:
        self.connection = HTTPConnection("127.0.0.1", port)
        self.for_pages = {"Cookie": f"{settings.CSRF_COOKIE_NAME}={CSRF}", "X-CSRFToken": CSRF}
        self.for_api = {}
        if user:
            (browser := Client()).force_login(user)
            session = browser.cookies[settings.SESSION_COOKIE_NAME]
            self.for_pages["Cookie"] += f"; {session.key}={session.value}"
            _token, secret = issue_token(user, name="Benchmark", scope="write", days=1)
            self.for_api["Authorization"] = f"Bearer {secret}"

    def send(self, method: str, path: str, data: Any = None, **more: str) -> Answer:
        body: str | bytes
        if not path.startswith("/api/"):
            kind, body = "application/x-www-form-urlencoded", urlencode(data or {}, doseq=True)
        elif data and "file" in data:
            upload = {"file": ContentFile(data["file"], "upload")}
            kind, body = MULTIPART_CONTENT, encode_multipart(BOUNDARY, upload)
        else:
            kind, body = "application/json", json.dumps(data or {})
        headers = (self.for_api if path.startswith("/api/") else self.for_pages) | {
            "Content-Type": kind
        }
        self.connection.request(method, path, None if method == "GET" else body, headers | more)
        response = self.connection.getresponse()
        return Answer(response.status, response.getheader("Location", ""), response.read())
