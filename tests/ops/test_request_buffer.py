import fcntl
import io
import socket
from contextlib import closing
from datetime import timedelta
from threading import Event, Semaphore, Thread, current_thread
from wsgiref.util import FileWrapper

import pytest
from django.db import connection, transaction
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import get_resolver
from django.utils import timezone

from evenhand.core.times import override_request_time, request_time
from evenhand.ops import lanes
from evenhand.ops.lanes import SMALL_BODY
from evenhand.ops.request_buffer import BLOCK, RequestBuffer
from events.models import User
from tests.world import API, Api, refusal


def begin(buffer, method="POST", body=b"", length=None, path="/events/hack/entry/", **headers):
    """The status, and the body that is yet to be sent."""
    statuses = []
    with socket.socket() as unconnected:
        environ = {
            "REQUEST_METHOD": method,
            "PATH_INFO": path,
            "CONTENT_LENGTH": len(body) if length is None else length,
            "wsgi.input": io.BytesIO(body),
            "wsgi.file_wrapper": FileWrapper,
            "gunicorn.socket": unconnected,
            **headers,
        }
        rest = buffer(environ, lambda status, headers: statuses.append(status))
    return int(statuses[0][:3]), rest


def receive(*request, **options):
    status, rest = begin(*request, **options)
    return status, b"".join(rest)


def serving(view):
    def application(environ, start_response):
        start_response("200 OK", [])
        return view(environ)

    return RequestBuffer(application)


def echo(environ):
    return HttpResponse(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))


@pytest.mark.parametrize("size", [10, 3 * SMALL_BODY])
def test_a_body_is_passed_on_whole_or_not_at_all(size):
    body = bytes(range(10)) * size
    assert receive(serving(echo), body=body) == (200, body)
    assert receive(serving(echo), body=body, length="") == (200, body)
    status, text = receive(serving(echo), body=body[:-1], length=len(body))
    assert (status, b"Nothing was saved" in text) == (408, True)


def test_a_body_beyond_the_limit_is_not_waited_for():
    buffer = serving(lambda environ: HttpResponse(environ["wsgi.input"].tell()))
    assert receive(buffer, body=b"the start", length=10**12) == (200, b"0")


def test_an_export_is_read_in_the_thread_that_has_its_connection():
    def export(environ):
        own = current_thread()
        return StreamingHttpResponse(str(current_thread() is own) for _row in range(2))

    assert receive(serving(export), "GET") == (200, b"TrueTrue")


def test_no_thread_waits_for_the_reader_of_an_export():
    chunks = [bytes([n]) * BLOCK for n in range(3)]
    buffer = serving(lambda environ: StreamingHttpResponse(chunks))
    unread = [begin(buffer, "GET")[1] for _reader in range(lanes.READS.threads + 1)]
    assert {b"".join(body) for body in unread} == {b"".join(chunks)}


@pytest.mark.parametrize(
    ("method", "path", "size", "lane"),
    [
        ("GET", "/healthz", 0, lanes.HEALTH),
        ("GET", "/accounts/login/", 0, lanes.READS),
        ("GET", "/static/evenhand/tokens.css", 0, lanes.READS),
        ("HEAD", "/events/hack/entry/", 0, lanes.READS),
        ("GET", "/events/hack/images/abc/small.webp", 0, lanes.PICTURES),
        ("GET", "/events/hack/files/abc/", 0, lanes.PICTURES),
        ("PUT", f"{API}/my/draft/files/plan", 40_000_000, lanes.LARGE_UPLOADS),
        ("POST", "/events/hack/judge/main/kite/", 900, lanes.WRITES),
        ("POST", "/events/hack/entry/", 300_000, lanes.UPLOADS),
        ("POST", f"{API}/my/draft/images", 4_000_000, lanes.LARGE_UPLOADS),
        ("POST", "/accounts/login/", 90, lanes.PASSWORDS),
        ("POST", "/admin/event/hack/", 90, lanes.ORGANIZERS),
        ("PATCH", API, 90, lanes.ORGANIZERS),
        ("GET", API, 0, lanes.READS),
        ("INITIAL", API, 0, lanes.WRITES),
    ],
)
def test_a_request_queues_with_its_kind(method, path, size, lane):
    assert lanes.lane_of(method, path, size) == lane


def test_every_route_that_is_said_to_hash_exists():
    named = {name for name in get_resolver().reverse_dict if isinstance(name, str)}
    named |= {f"api:{name}" for name in get_resolver().namespace_dict["api"][1].reverse_dict}
    assert lanes.HASHING_ROUTES - named == set()


@pytest.mark.parametrize(
    ("path", "size"),
    [("/accounts/login/", 1), ("/admin/", 1), ("/events/hack/entry/", SMALL_BODY + 1)],
)
def test_a_queue_of_slow_requests_holds_up_neither_reads_nor_small_writes(path, size):
    done, busy = Event(), Event()

    def view(environ):
        if int(environ["CONTENT_LENGTH"]):
            busy.set()
            assert done.wait(60)
        return HttpResponse()

    buffer = serving(view)
    slow = [
        Thread(target=receive, args=[buffer, "POST", bytes(size), None, path])
        for _ in range(sum(lane.threads for lane in lanes.LANES))
    ]
    for request in slow:
        request.start()
    assert busy.wait(60)
    assert [receive(buffer, method)[0] for method in ("GET", "POST")] == [200, 200]
    assert all(request.is_alive() for request in slow)
    done.set()


@pytest.mark.parametrize(
    ("header", "value"), [("HTTP_AUTHORIZATION", "Bearer {}"), ("HTTP_COOKIE", "sessionid={}; a=b")]
)
def test_one_callers_flood_holds_up_nobody_else_in_its_queue(header, value):
    done, arrived = Event(), Semaphore(0)

    class Body(io.BytesIO):
        def read(self, size):
            arrived.release()
            return b""

    def view(environ):
        return HttpResponse("flood" not in environ[header] or done.wait(60))

    shared = {"HTTP_AUTHORIZATION": "Basic the-proxy's"}
    buffer, flooding = serving(view), shared | {header: value.format("flood")}
    flood = [
        Thread(target=receive, args=[buffer], kwargs=flooding | {"wsgi.input": Body()})
        for _ in range(4 * lanes.WRITES.threads)
    ]
    for request in flood:
        request.start()
        assert arrived.acquire(timeout=60)
    assert receive(buffer, **shared | {header: value.format("other")}) == (200, b"True")
    assert all(request.is_alive() for request in flood)
    done.set()


def test_only_one_request_at_a_time_asks_sqlite_for_its_write_lock(committed, settings):
    def is_taken():
        with (settings.DATA_DIR / "writers.lock").open("a") as line:
            try:
                fcntl.flock(line, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def note(execute, *query):
        taken.append(is_taken())
        return execute(*query)

    def view(environ):
        with closing(connection), connection.execute_wrapper(note), transaction.atomic():
            return HttpResponse(User.objects.count())

    taken = []
    assert receive(serving(view)) == (200, b"0")
    assert taken == ([True, False] if connection.vendor == "sqlite" else [False])


def test_a_request_counts_from_its_arrival(freeze):
    freeze(arrived := timezone.now())

    def after_a_wait(environ):
        freeze(arrived + timedelta(minutes=1))
        return HttpResponse(request_time().isoformat())

    assert receive(serving(after_a_wait))[1].decode() == arrived.isoformat()


def test_an_entry_that_arrived_in_time_is_taken_after_the_deadline(world):
    api, deadline = Api(world.participant), world.event.submissions_close
    with override_request_time(deadline - timedelta(seconds=1)):
        assert api.patch(f"{API}/my/draft", {"tags": ["late"]}).status_code == 200
        assert api.put(f"{API}/my/submission").status_code == 200
    with override_request_time(deadline):
        assert refusal(api.put(f"{API}/my/submission")) == (403, "submissions_closed")
    assert world.kite.versions.count() == 2


@pytest.mark.parametrize("kind", [HttpResponse, StreamingHttpResponse])
def test_the_answer_to_head_has_no_body(kind):
    """Gunicorn would log a warning for each, and every submit begins with one."""
    assert receive(serving(lambda environ: kind([b"page"])), "HEAD") == (200, b"")
