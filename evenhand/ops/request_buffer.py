"""Stands between gunicorn's many threads, which wait on phones, and the few that run Django.

A request reaches Django only once all of it is here, so a slow or broken connection holds up
nobody and is never half applied. The few threads keep the database's connections few, too.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.utils import timezone

from evenhand.core.times import override_request_time
from events.web.middleware import MAX_REQUEST_BYTES

# Each kind has its own line: reading never waits for the write lock, nor a review for pictures.
THREADS = {"reads": 3, "writes": 3, "uploads": 2}
SMALL_BODY = 64 * 2**10
# Only an answer beyond this, such as an archive, keeps one of those threads waiting on its reader.
LARGE_ANSWER = 8 * 2**20
SILENT_SECONDS = 60


class RequestBuffer:
    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application
        self.lines = {kind: ThreadPoolExecutor(count, kind) for kind, count in THREADS.items()}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["gunicorn.socket"].settimeout(SILENT_SECONDS)
        with SpooledTemporaryFile(SMALL_BODY) as body:
            try:
                size = _receive(environ, body)
            except (EOFError, TimeoutError, ConnectionError):
                return _plain(start_response, "408 Request Timeout", "The request broke off.")
            except OSError:
                return _plain(start_response, "503 Service Unavailable", "The disk is full.")
            if environ["REQUEST_METHOD"] in ("GET", "HEAD"):
                line = self.lines["reads"]
            else:
                line = self.lines["uploads" if size > SMALL_BODY else "writes"]
            return line.submit(self.answer, environ, start_response, timezone.now()).result()

    def answer(
        self, environ: WSGIEnvironment, start_response: StartResponse, arrival: datetime
    ) -> Iterable[bytes]:
        """What is left to send, for which the database is no longer needed."""
        head: list[Any] = []
        with override_request_time(arrival):
            response = self.application(environ, lambda *parts: head.extend(parts))
        write = start_response(*head)
        if isinstance(response, environ["wsgi.file_wrapper"]):
            return response  # type: ignore[no-any-return]
        try:
            if environ["REQUEST_METHOD"] == "HEAD":  # Django leaves it to us to drop the body.
                return []
            if not response.streaming:
                return [response.content]
            unsent = bytearray()
            for chunk in response:  # An export reads through this thread's connection.
                unsent += chunk
                if len(unsent) > LARGE_ANSWER:
                    write(bytes(unsent))
                    unsent.clear()
            return [bytes(unsent)]
        finally:
            response.close()


def _receive(environ: WSGIEnvironment, body: IO[bytes]) -> int:
    announced = int(environ.get("CONTENT_LENGTH") or 0)
    if announced > MAX_REQUEST_BYTES:  # Django refuses it unread.
        return 0
    while body.tell() <= MAX_REQUEST_BYTES and (chunk := environ["wsgi.input"].read(SMALL_BODY)):
        body.write(chunk)
    if (size := body.tell()) < announced:
        raise EOFError
    body.seek(0)
    # Without a length, Django would take a chunked body for an empty one.
    environ.update({"wsgi.input": body, "CONTENT_LENGTH": str(size)})
    return size


def _plain(start_response: StartResponse, status: str, reason: str) -> list[bytes]:
    start_response(status, [("Content-Type", "text/plain")])
    return [f"{reason} Nothing was saved. Go back and send it again.\n".encode()]
