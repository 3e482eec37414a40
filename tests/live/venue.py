"""A venue's plain-HTTP network, as a relay on loopback whose wifi can be switched off."""

import socket
from contextlib import suppress
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit


class Venue(ThreadingTCPServer):
    """Stands in for both a Visitor's browser and their server.

    Playwright's own offline switch reaches a new tab late, which lets its first requests through.
    """

    url = "http://venue.test"  # Not localhost, which browsers trust as if it were HTTPS.
    daemon_threads = True

    def __init__(self, browser, server):
        super().__init__(("127.0.0.1", 0), Relay)
        self.browser, self.port, self.has_wifi = browser, urlsplit(server.url).port, True
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def new_context(self, **options):
        proxy = {"server": f"http://127.0.0.1:{self.server_address[1]}"}
        return self.browser.new_context(proxy=proxy, **options)


class Relay(BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.port)) as portal, suppress(OSError):
            other_end = {self.request: portal, portal: self.request}
            while True:
                for end in select(other_end, [], [])[0]:
                    if not ((data := end.recv(65536)) and self.server.has_wifi):
                        return
                    other_end[end].sendall(data)
