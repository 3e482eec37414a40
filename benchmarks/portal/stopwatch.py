"""CPU time of the servers, the commands and the database together, in floors."""

import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

from django.db import connection

Action = Callable[[], object]


class Stopwatch:
    def __init__(self, *, read_floor: Action, write_floor: Action, only: str) -> None:
        self.floors, self.only = {False: read_floor, True: write_floor}, only
        self.costs: dict[str, float | None] = {}
        self.roots = [os.getpid()]
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_backend_pid()")
                self.roots.append(int(_stat(cursor.fetchone()[0])[1]))
        for name, floor in [("read", read_floor), ("write", write_floor)]:
            self.costs[f"(the {name} floor, in milliseconds)"] = 1000 * self.seconds(floor, 200)

    def wants(self, name: str) -> bool:
        return bool(re.search(self.only, name))

    def cost(self, action: Action, *, writes: bool = False, most: int = 9) -> float:
        """The floor is timed again each time, because a shared machine's speed drifts."""
        return self.seconds(action, most) / self.seconds(self.floors[writes], 9)

    def record(self, name: str, action: Action, *, writes: bool = False, most: int = 9) -> None:
        if self.wants(name):
            self.costs[name] = self.cost(action, writes=writes, most=most)
            print(f"{self.costs[name]:9,.1f} {name}", file=sys.stderr)

    def seconds(self, action: Action, most: int) -> float:
        """The median of so many goes, or of as many as fit into a second."""
        times: list[float] = []
        before = self._used()
        while len(times) < most and sum(times) < 1:
            action()
            times.append((after := self._used()) - before)
            before = after
        return median(times)

    def _used(self) -> float:
        """By everything below this process and below the database server, ended or not."""
        return sum(map(_used_below, self.roots))


def _used_below(pid: int) -> float:
    used = 0.0
    with suppress(OSError):  # It may end at any moment, and then counts with its parent.
        used = sum(map(int, _stat(pid)[13:15])) / os.sysconf("SC_CLK_TCK")
        for child in map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            # What clock_getcpuclockid(3) would return, which Python does not offer.
            used += time.clock_gettime(~child << 3 | 2) + _used_below(child)
    return used


def _stat(pid: int) -> list[str]:
    """The fields of proc_pid_stat(5), from the state on."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
