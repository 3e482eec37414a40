from django.core.cache import cache
from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from events.cache import clear_caches
from events.models import Role
from events.services.people import add_person
from judging.services.exclusions import exclude
from tests.factories import EventFactory, TrackFactory, make_project, make_review
from tests.isolation.features import call_each
from tests.isolation.matrix import allowed
from tests.isolation.routes import Targets, all_routes
from tests.world import Api, signed_in


def grow(world, count):
    organizer = world.access(world.organizer)
    for number in range(count):
        track = TrackFactory(event=world.event, external_id=f"track-{count}-{number}")
        judge = world.person(f"judge-{count}-{number}", Role.JUDGE, tracks=[track, world.land])
        member = world.person(f"member-{count}-{number}", Role.PARTICIPANT)
        project = make_project(world.land, f"project-{count}-{number}", members=[member])
        make_review(world.round, judge, project, [3, 4, 5])
        make_review(world.round, world.judge, project, [1, 2, 3])
        add_person(organizer, role=Role.JUDGE, email=f"{count}-{number}@example.org")
        exclude(
            organizer,
            round_id="main",
            judge_id=judge.external_id,
            project_id=project.external_id,
            reason="x",
        )
        EventFactory()
        call_each("grow", world, judge, project)


def test_no_page_or_list_asks_more_queries_as_the_event_grows(world):
    targets, requests = Targets(world), []
    for role in ["judge", "participant", "organizer", "admin"]:
        browser, api = signed_in(getattr(world, role)), Api(getattr(world, role))
        requests += [
            (role, api if route.startswith("api:") else browser, targets.path(route, parameters))
            for route, parameters in all_routes().items()
            if role in (allowed(route, "GET") or ()) and route != "api:schema"
        ]

    def query_counts():
        counts = {}
        for role, client, path in requests:
            cache.clear()
            clear_caches()
            reset_queries()  # The log holds only so many.
            with CaptureQueriesContext(connection) as queries:
                client.get(path).getvalue()
            counts[role, path] = len(queries)
        return counts

    grow(world, 1)
    query_counts()  # Some things are read once per process.
    before = query_counts()
    grow(world, 6)
    for (role, path), count in query_counts().items():
        # The log looks up each kind of thing that its newest page names, which may now be fewer.
        expected = min(count, before[role, path]) if "/audit/" in path else before[role, path]
        assert (role, path, count) == (role, path, expected)
