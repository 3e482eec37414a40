"""WSGI middleware between gunicorn's many waiting threads and the few that run Django.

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

# Each kind has its own pool: reading never waits for the write lock, nor a review for pictures.
THREADS = {"reads": 3, "writes": 3, "uploads": 2}
SMALL_BODY = 64 * 2**10
# Only an answer beyond this, such as an archive, keeps one of those threads waiting on its reader.
LARGE_RESPONSE = 8 * 2**20
IDLE_TIMEOUT = 60


class RequestBuffer:
    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application
        self.pools = {kind: ThreadPoolExecutor(count, kind) for kind, count in THREADS.items()}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["gunicorn.socket"].settimeout(IDLE_TIMEOUT)
        with SpooledTemporaryFile(SMALL_BODY) as body:
            try:
                size = _receive(environ, body)
            except (EOFError, TimeoutError, ConnectionError):
                return _error_response(
                    start_response, "408 Request Timeout", "The request broke off."
                )
            except OSError:
                return _error_response(
                    start_response, "503 Service Unavailable", "The disk is full."
                )
            if environ["REQUEST_METHOD"] in ("GET", "HEAD"):
                pool = self.pools["reads"]
            else:
                pool = self.pools["uploads" if size > SMALL_BODY else "writes"]
            return pool.submit(self.respond, environ, start_response, timezone.now()).result()

    def respond(
        self, environ: WSGIEnvironment, start_response: StartResponse, arrival: datetime
    ) -> Iterable[bytes]:
        """Run Django, and return what is left to send, which no longer needs the database."""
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
                if len(unsent) > LARGE_RESPONSE:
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


def _error_response(start_response: StartResponse, status: str, reason: str) -> list[bytes]:
    start_response(status, [("Content-Type", "text/plain")])
    return [f"{reason} Nothing was saved. Go back and send it again.\n".encode()]
