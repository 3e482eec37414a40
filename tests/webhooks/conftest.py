import json
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network
from threading import Event, Thread

import pytest

from events.webhooks.services import add_webhook


class Receiver(ThreadingHTTPServer):
    """On loopback. It answers `status` with `extra` headers, as soon as `may_answer` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook?to=é"
        self.status, self.extra, self.requests = 204, {}, []
        self.asked, self.may_answer = Event(), Event()
        self.may_answer.set()

    def messages(self):
        return [json.loads(body) for _headers, body in self.requests]

    def types(self):
        return [message["type"] for message in self.messages()]

    def ids(self):
        return [headers["webhook-id"] for headers, _body in self.requests]

    def handle_error(self, *arguments):
        """Some tests hang up on it."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((dict(self.headers), body))
        self.server.asked.set()
        self.server.may_answer.wait()
        self.send_response(self.server.status)
        for name, value in self.server.extra.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def listen(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1/32")]
    with ExitStack() as stack:

        def start(prepare=lambda receiver: None):
            receiver = stack.enter_context(Receiver())
            prepare(receiver)
            Thread(target=receiver.serve_forever, args=[0.01]).start()
            stack.callback(receiver.shutdown)
            stack.callback(receiver.may_answer.set)
            return receiver

        yield start


@pytest.fixture
def receiver(listen):
    return listen()


@pytest.fixture
def webhook(world, receiver):
    return add_webhook(world.access(world.organizer), values={"url": receiver.url})
