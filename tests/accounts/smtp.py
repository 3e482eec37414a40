"""Just enough of an SMTP server, on loopback."""

import socketserver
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
                    content = b"".join(iter(self.rfile.readline, b".\r\n"))
                    message = message_from_bytes(content, policy=policy.default)
                    message.recipient = recipient
                    self.server.received.put(message)
                    self.say("250 taken")
                case "QUIT":
                    self.say("221 bye")
                    return
                case _:
                    self.say("250 ok")

    def say(self, text):
        self.wfile.write(f"{text}\r\n".encode())


@contextmanager
def smtp_server():
    """It puts mail on `received`, and refuses the recipients that `answers` has a reply for."""
    with socketserver.TCPServer(("127.0.0.1", 0), Conversation) as server:
        server.received, server.answers, server.port = Queue(), {}, server.server_address[1]
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
