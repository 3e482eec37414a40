"""Just enough of an SMTP server, on loopback."""

import socketserver
import sys
from contextlib import contextmanager
from email import message_from_bytes, policy
from queue import Queue
from threading import Thread


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        self.say("220 ready")
        for line in self.rfile:
            verb, _space, rest = line.decode().strip().partition(" ")
            match verb.upper():
                case "RCPT":
                    recipient = rest.partition("<")[2].rstrip(">")
                    self.say(self.server.answers.get(recipient, "250 ok"))
                case "DATA":
                    self.say("354 go on")
                    content = self.read_message()
                    message = message_from_bytes(content, policy=policy.default)
                    message.recipient = recipient
                    self.server.received.put(message)
                    self.say("250 taken")
                case "QUIT":
                    self.say("221 bye")
                    return
                case _:
                    self.say("250 ok")

    def read_message(self):
        lines = []
        for line in self.rfile:
            if line == b".\r\n":
                return b"".join(lines)
            lines.append(line)
        raise ConnectionAbortedError

    def say(self, text):
        self.wfile.write(f"{text}\r\n".encode())


class Server(socketserver.TCPServer):
    allow_reuse_address = True

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A sender may be killed midway.
            super().handle_error(request, client_address)


@contextmanager
def smtp_server(port=0):
    """It puts mail on `received`, and refuses the recipients that `answers` has a reply for."""
    with Server(("127.0.0.1", port), Conversation) as server:
        server.received, server.answers, server.port = Queue(), {}, server.server_address[1]
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
