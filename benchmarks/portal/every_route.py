"""Times every method of every route, by walking the table that the isolation tests walk."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any
from unittest import mock
from urllib.parse import urlencode

from benchmarks.portal.bodies import FormAsShown, example
from benchmarks.portal.serving import Caller
from benchmarks.portal.stopwatch import Stopwatch
from evenhand.core.errors import Refusal
from tests.api.sound_requests import SOUND
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.world import World

# The first of these who is not refused makes the request.
ROLES = ["judge", "participant", "rival", "organizer", "stranger", "admin"]
# The admin's own views take any method, and only these do something with a POST.
FORMS = ("_add", "_change")


class Walk:
    def __init__(self, world: World, callers: Mapping[str, Caller], watch: Stopwatch) -> None:
        self.world, self.callers, self.watch = world, callers, watch
        self.routes, self.targets = all_routes(), Targets(world)

    def time_every_route(self) -> None:
        for route in self.routes:
            for method in _methods(route):
                self._time(f"{method} {route}", route, method, ROLES)
            if not route.startswith(("api:", "account_")):
                self._time(f"GET {route}, visitor", route, "GET", ["visitor"])

    def time_those_that_need_another_state(self) -> None:
        """These come last, as they leave the event changed."""
        prepared = cache(lambda prepare: prepare(self.world) or {})
        for operation, prepare in SOUND.items():
            method, name = operation.split()
            if self.watch.costs.get(f"{method} api:{name}", 0) is None:
                with suppress(Refusal):  # An earlier one has erased its cast. It stays untimed.
                    parts = prepared(prepare)
                    self._time(f"{method} api:{name}", f"api:{name}", method, ROLES, **parts)

    def _time(self, name: str, route: str, method: str, roles: list[str], **parts: Any) -> None:
        watch, writes = self.watch, method != "GET"
        roles = [role for role in roles if role in (allowed(route, method) or ())]
        if not roles or not watch.wants(name):
            return
        watch.costs[name] = None
        path = self._path(route, parts)
        for caller in map(self.callers.get, roles):
            body = parts.get("body") or example(route, method)
            if writes and not route.startswith("api:"):
                body = FormAsShown(caller.send("GET", path).body).values
            send = partial(caller.send, method, path, body, **({"undo": "yes"} if writes else {}))
            if send().status < 400:
                watch.record(name, send, writes=writes, most=5)
                afresh = 0 if writes else watch.cost(partial(send, forget="yes"), most=3)
                if afresh > max(2 * (watch.costs[name] or 0), 5):
                    watch.costs[f"{name}, first time"] = afresh
                return

    def _path(self, route: str, parts: Mapping[str, Any]) -> str:
        with mock.patch.dict(self.targets.arguments, parts.get("path_parameters", {})):
            path = self.targets.path(route, self.routes[route])
        return f"{path}?{urlencode(parts['query'])}" if "query" in parts else path


def _methods(route: str) -> Iterator[str]:
    yield "GET"
    if allowed(route, "OPTIONS") is None:
        yield from ["POST", "PUT", "PATCH", "DELETE"]
    elif route.endswith(FORMS):
        yield "POST"
