"""Servers that a drill starts, kills and starts again."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any


class Service:
    def __init__(
        self,
        command: Sequence[object],
        *,
        log: Path,
        ready: Callable[[], bool],
        stop_with: int = signal.SIGTERM,
        **options: Any,
    ) -> None:
        self.command, self.options = list(map(str, command)), options
        self.log, self.ready, self.stop_with = log, ready, stop_with
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Service":
        try:
            self.keep_running()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_with)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
            self.kill()

    def keep_running(self) -> None:
        """What systemd or Docker would do: start it whenever it has ended, until it answers."""

        def is_up() -> bool:
            if self.process is None or self.process.poll() is not None:
                with self.log.open("ab") as log:
                    self.process = subprocess.Popen(
                        self.command, stdout=log, stderr=log, **self.options
                    )
            return self.ready()

        wait_until(is_up, f"{self.command[0]} to start")

    def children(self) -> dict[int, str]:
        """Each one's command line, by its process id."""
        assert self.process
        found = {}
        for listing in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            with suppress(OSError):
                for child in listing.read_text().split():
                    found[int(child)] = Path(f"/proc/{child}/cmdline").read_text()
        return found

    def workers(self, *, job: bool) -> list[int]:
        """The process ids of the portal's job worker, or of its web workers."""
        lines = self.children().items()
        return [pid for pid, line in lines if line and line.endswith("\0work\0") == job]

    def cpu_seconds(self) -> float:
        assert self.process
        ticks = 0
        for pid in [self.process.pid, *self.children()]:
            with suppress(OSError):
                facts = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
                ticks += sum(map(int, facts[11:15]))  # Its own, and its ended children's.
        return ticks / os.sysconf("SC_CLK_TCK")

    def kill(self) -> None:
        """All of it at once, with no chance to tidy up."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)  # Or it could replace a child meanwhile.
            for pid in [*self.children(), self.process.pid]:
                kill(pid)
            self.process.wait()


def take_peak_megabytes(pid: int) -> float:
    """The most memory that the process has held since this was last asked."""
    status = Path(f"/proc/{pid}/status").read_text()
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 10**6


def kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def wait_until(done: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 180
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited three minutes for {what}.")
        time.sleep(0.2)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
