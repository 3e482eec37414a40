"""Debian's own WebKit and Firefox, which Playwright cannot drive, by the WebDriver commands."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

PATIENCE = 30
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class Refused(Exception):
    pass


class Browser:
    """What the journeys need, over a `command(name, **parameters)` that each engine supplies."""

    def __init__(self, command, url):
        self.command, self.url = command, url
        command("SetTimeouts", implicit=500)

    def go(self, path):
        self.command("Navigate", url=self.url + path)

    def reload(self):
        self.command("Refresh")

    def find(self, xpath):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:  # A new page ends the browser's own waiting.
            with suppress(Refused):
                return self.command("FindElement", using="xpath", value=xpath)[ELEMENT]
        raise AssertionError(f"No {xpath} in: {self.run('return document.body.innerText')}")

    def sees(self, text):
        """Waits for an element with this text that is not hidden."""
        return self.find(f'//*[text()[contains(., "{text}")]][not(ancestor-or-self::*[@hidden])]')

    def click(self, xpath):
        element = self.find(xpath)
        # WebKit's driver does not scroll to what is partly in view, and then misses it.
        self.run("arguments[0].scrollIntoView({block: 'center'})", {ELEMENT: element})
        self.command("ElementClick", id=element)

    def press(self, name):
        shown = "not(ancestor-or-self::*[@hidden or @aria-hidden])"
        self.click(f'//main//button[normalize-space() = "{name}"][{shown}]')

    def type(self, name, text):
        self.command("ElementSendKeys", id=self.find(f'//*[@name = "{name}"]'), text=text)

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)

    def become(self, session):
        self.go("/")
        self.command("AddCookie", cookie={"name": "sessionid", "value": session, "path": "/"})


@contextmanager
def webkit(folder):
    port = free_port()
    paths = {
        "SetTimeouts": "timeouts",
        "Navigate": "url",
        "Refresh": "refresh",
        "FindElement": "element",
        "ElementClick": "element/{id}/click",
        "ElementSendKeys": "element/{id}/value",
        "ExecuteScript": "execute/sync",
        "AddCookie": "cookie",
    }

    def post(path, body):
        request = Request(f"http://127.0.0.1:{port}/session{path}", json.dumps(body).encode())
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=2 * PATIENCE) as response:
                return json.load(response)["value"]
        except HTTPError as error:
            raise Refused(error.read()) from None

    # It has no headless mode, so it gets a screen of its own.
    with running(["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], folder, port):
        session = post("", {"capabilities": {}})["sessionId"]
        yield lambda name, **body: post(f"/{session}/{paths[name].format(**body)}", body)


@contextmanager
def firefox(folder):
    """Speaks Marionette, which is built in, as Debian has no geckodriver."""
    port = free_port()
    (folder / "user.js").write_text(f'user_pref("marionette.port", {port});')
    program = ["firefox-esr", "--headless", "--marionette", "--profile", str(folder)]
    with running(program, folder, port) as connection, connection.makefile("rb") as stream:

        def receive():
            length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(length)))

        def command(name, **body):
            message = json.dumps([0, 1, f"WebDriver:{name}", body])
            connection.sendall(f"{len(message)}:{message}".encode())
            _kind, _number, error, result = receive()
            if error:
                raise Refused(error)
            return result and result.get("value")

        receive()
        command("NewSession")
        yield command


@contextmanager
def running(program, home, port):
    """Runs a program and all that it starts, and gives a connection to it once it listens."""
    environment = os.environ | {"HOME": str(home)}
    with subprocess.Popen(program, env=environment, start_new_session=True) as process:
        try:
            with connect(port, process) as connection:
                yield connection
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def connect(port, process):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), timeout=2 * PATIENCE)
        with suppress(subprocess.TimeoutExpired):
            raise AssertionError(f"{process.args[0]} ended with {process.wait(0.1)}")
    raise AssertionError(f"{process.args[0]} did not start")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
