"""Times every method of every route, by walking the table that the isolation tests walk."""

from collections.abc import Iterator, Mapping
from functools import partial

from django.test import override_settings

from benchmarks.portal.bodies import BODIES
from benchmarks.portal.serving import Caller
from benchmarks.portal.stopwatch import Stopwatch
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.world import World

AT_ONCE = {"default": {"BACKEND": "django_tasks.backends.immediate.ImmediateBackend"}}
# Whoever comes first among those allowed makes the request.
ROLES = ["judge", "participant", "organizer", "admin"]


def time_every_route(world: World, callers: Mapping[str, Caller], watch: Stopwatch) -> None:
    with override_settings(TASKS=AT_ONCE):
        targets = Targets(world)
    for route, parameters in all_routes().items():
        path = targets.path(route, parameters)
        for method, role in _requests(route):
            name = f"{method} {route}" + ", visitor" * (role == "visitor")
            if not watch.wants(name):
                continue
            writes = method != "GET"
            undo = {"undo": "yes"} if writes else {}
            send = partial(callers[role].send, method, path, BODIES.get(name), **undo)
            if send().status >= 400:
                watch.costs[name] = None
                continue
            watch.record(name, send, writes=writes, most=5)
            afresh = 0 if writes else watch.cost(partial(send, forget="yes"), most=3)
            if afresh > max(2 * (watch.costs[name] or 0), 5):
                watch.costs[f"{name}, after a change"] = afresh


def _requests(route: str) -> Iterator[tuple[str, str]]:
    for method in ["GET", "POST", "PUT", "PATCH", "DELETE"]:
        who = allowed(route, method) or set()
        takes_any = allowed(route, "OPTIONS") is not None
        if method != "GET" and takes_any and f"{method} {route}" not in BODIES:
            continue
        yield from [(method, role) for role in ROLES if role in who][:1]
        if method == "GET" and "visitor" in who and not route.startswith(("api:", "account_")):
            yield method, "visitor"
