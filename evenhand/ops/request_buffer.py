"""WSGI middleware between gunicorn's many waiting threads and the few that run Django.

A request reaches Django only once all of it is here, and its answer leaves only once all of it is
made. So a slow or broken connection holds up nobody, and is never half applied.
"""

from _thread import LockType
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from functools import partial
from tempfile import SpooledTemporaryFile
from threading import Lock
from time import monotonic
from typing import IO, Any
from weakref import WeakValueDictionary
from wsgiref.types import StartResponse, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.conf import settings
from django.db import connection, connections
from django.http import parse_cookie
from django.utils import timezone

from evenhand.core.times import override_request_time
from evenhand.ops.lanes import LANES, ORGANIZERS, SMALL_BODY, Lane, begin_in_turn, lane_of
from evenhand.ops.memory import LONG_WORK_SECONDS, release_memory
from events.web.middleware import MAX_REQUEST_BYTES

IDLE_TIMEOUT = 60
BLOCK = 256 * 2**10


class RequestBuffer:
    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application
        self.pools = {lane: ThreadPoolExecutor(lane.threads, lane.name) for lane in LANES}
        self.turns = WeakValueDictionary[tuple[Lane, object], LockType]()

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
            lane = lane_of(environ["REQUEST_METHOD"], environ["PATH_INFO"], size)
            arrival = timezone.now()
            # Each caller has one place in a queue, so their flood keeps only themselves waiting.
            with self.turns.setdefault((lane, _caller(environ)), Lock()):
                work = partial(_respond, self.application, environ, start_response, arrival)
                return self.pools[lane].submit(self.run_in_lane, lane, work).result()

    def run_in_lane(self, lane: Lane, work: Callable[[], Iterable[bytes]]) -> Iterable[bytes]:
        start = monotonic()
        try:
            return work()
        finally:
            if not lane.keeps_connection:
                self.pools[lane].submit(connections.close_all)
            if lane == ORGANIZERS and monotonic() - start > LONG_WORK_SECONDS:
                self.pools[lane].submit(release_memory)


def _respond(
    application: Callable[..., Any],
    environ: WSGIEnvironment,
    start_response: StartResponse,
    arrival: datetime,
) -> Iterable[bytes]:
    """Run Django, and return a body whose sending needs neither this thread nor a database."""
    with override_request_time(arrival), connection.execute_wrapper(begin_in_turn):
        response = application(environ, start_response)
    if isinstance(response, environ["wsgi.file_wrapper"]):
        return response  # type: ignore[no-any-return]
    with closing(response):
        if environ["REQUEST_METHOD"] == "HEAD":  # Django leaves it to us to drop the body.
            return []
        return _spool(response) if response.streaming else [response.content]


def _caller(environ: WSGIEnvironment) -> object:
    """Return the request's token or session. Visitors share addresses, so each counts as new."""
    scheme, _space, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() == "bearer":  # A proxy's Basic password would be everybody's.
        return token
    cookies = parse_cookie(environ.get("HTTP_COOKIE", ""))
    return cookies.get(settings.SESSION_COOKIE_NAME) or object()


def _spool(chunks: Iterable[bytes]) -> Iterable[bytes]:
    file = SpooledTemporaryFile(BLOCK)  # noqa: SIM115  # gunicorn closes it.
    for chunk in chunks:
        file.write(chunk)
    file.seek(0)
    return FileWrapper(file, BLOCK)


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
