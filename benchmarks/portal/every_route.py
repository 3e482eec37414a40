"""Times every method of every route, by walking the table that the isolation tests walk."""

from collections.abc import Iterator, Mapping
from functools import partial
from unittest import mock

from benchmarks.portal.bodies import FormAsShown, example
from benchmarks.portal.serving import Caller
from benchmarks.portal.stopwatch import Stopwatch
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.world import World

# Whoever comes first among those allowed makes the request.
ROLES = ["judge", "participant", "organizer", "admin"]
# The admin's own views take any method, and only these do something with a POST.
FORMS = ("_add", "_change")


def time_every_route(world: World, callers: Mapping[str, Caller], watch: Stopwatch) -> None:
    with mock.patch("judging.services.runs.is_large", return_value=False):  # No worker runs here.
        targets = Targets(world)
    for route, parameters in all_routes().items():
        path = targets.path(route, parameters)
        for method, role in _requests(route):
            name = f"{method} {route}" + ", visitor" * (role == "visitor")
            if not watch.wants(name):
                continue
            writes = method != "GET"
            undo = {"undo": "yes"} if writes else {}
            body = example(route, method)
            if writes and not route.startswith("api:"):
                body = FormAsShown(callers[role].send("GET", path).body).values
            send = partial(callers[role].send, method, path, body, **undo)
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
        if takes_any and method != "GET" and not (method == "POST" and route.endswith(FORMS)):
            continue
        yield from [(method, role) for role in ROLES if role in who][:1]
        if method == "GET" and "visitor" in who and not route.startswith(("api:", "account_")):
            yield method, "visitor"
