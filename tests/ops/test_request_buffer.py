import io
import socket
from datetime import timedelta
from threading import Event, Thread, current_thread
from wsgiref.util import FileWrapper

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone

from evenhand.core.times import override_request_time, request_time
from evenhand.ops.request_buffer import LARGE_RESPONSE, SMALL_BODY, THREADS, RequestBuffer
from tests.world import API, Api, refusal


def receive(buffer, method="POST", body=b"", length=None):
    """The status, and the bytes that were sent."""
    statuses, sent = [], []
    with socket.socket() as unconnected:
        environ = {
            "REQUEST_METHOD": method,
            "CONTENT_LENGTH": len(body) if length is None else length,
            "wsgi.input": io.BytesIO(body),
            "wsgi.file_wrapper": FileWrapper,
            "gunicorn.socket": unconnected,
        }
        rest = buffer(environ, lambda status, headers: statuses.append(status) or sent.append)
    return int(statuses[0][:3]), b"".join([*sent, *rest])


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


@pytest.mark.parametrize(("size", "waits"), [(LARGE_RESPONSE // 4, False), (LARGE_RESPONSE, True)])
def test_only_a_very_large_export_waits_for_its_reader_in_that_thread(size, waits):
    chunks, written = [bytes([n]) * size for n in range(3)], []
    buffer = serving(lambda environ: StreamingHttpResponse(chunks))
    environ = {"REQUEST_METHOD": "GET", "wsgi.file_wrapper": FileWrapper}
    request = environ, lambda *head: written.append, timezone.now()
    rest = buffer.pools["reads"].submit(buffer.respond, *request).result()
    assert b"".join([*written, *rest]) == b"".join(chunks)
    assert bool(written) == waits


def test_a_queue_of_pictures_holds_up_neither_reads_nor_small_writes():
    resized, busy = Event(), Event()

    def view(environ):
        if int(environ["CONTENT_LENGTH"]) > SMALL_BODY:
            busy.set()
            assert resized.wait(60)
        return HttpResponse()

    buffer = serving(view)
    uploads = [
        Thread(target=receive, args=[buffer, "POST", bytes(SMALL_BODY + 1)])
        for _ in range(sum(THREADS.values()))
    ]
    for upload in uploads:
        upload.start()
    assert busy.wait(60)
    assert [receive(buffer, method)[0] for method in ("GET", "POST")] == [200, 200]
    assert all(upload.is_alive() for upload in uploads)
    resized.set()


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
