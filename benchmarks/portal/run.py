"""One size on one database. Prints its costs as JSON."""

import json
import sys
from unittest import mock

import django

django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import override_settings  # noqa: E402

from benchmarks.portal import every_route, floor, stages  # noqa: E402
from benchmarks.portal.serving import Caller, serving  # noqa: E402
from benchmarks.portal.stopwatch import Stopwatch  # noqa: E402
from tests.world import user_of  # noqa: E402

call_command("migrate", verbosity=0, stdout=sys.stderr)
floor.create_table()
projects = int(sys.argv[1])
world = stages.crowded_world(projects)
with serving("portal") as port, serving("floor") as floor_port:
    callers = {role: Caller(port, user_of(getattr(world, role))) for role in every_route.ROLES}
    callers["visitor"] = Caller(port, None)
    with override_settings(AUTHENTICATION_BACKENDS=floor.SETTINGS["AUTHENTICATION_BACKENDS"]):
        bare = Caller(floor_port, world.judge.user)
    callers["visitor"].send("GET", "/")  # The server has started once it answers.
    watch = Stopwatch(
        read_floor=lambda: stages.sound(bare.send("GET", "/")),
        write_floor=lambda: stages.sound(bare.send("POST", "/write")),
        only=sys.argv[2],
    )
    stages.time_stages(world, callers, watch)
    stages.time_commands(watch, settings.DATA_DIR, projects)
    # Setting the scene needs rankings, and no job worker runs here.
    with mock.patch("judging.services.runs.is_large", return_value=False):
        walk = every_route.Walk(world, callers, watch)
        walk.time_every_route()
        walk.time_those_that_need_another_state()
print(json.dumps(watch.costs))
