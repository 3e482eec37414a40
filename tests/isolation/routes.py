"""Walks the URL table, and fills each route in with real or invented ids."""

from django.urls import URLResolver, get_resolver, reverse

from evenhand.portal.services.publishing import publish, reopen
from events.invitations import invitation_url
from events.models import Role
from judging.services.exclusions import exclude
from judging.services.runs import rank_round
from tests.isolation.account_routes import account_arguments


def all_routes(patterns=None, namespace="", parameters=()):
    """Each route's name with the names of its parameters."""
    routes = {}
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            routes |= all_routes(entry.url_patterns, inner, names)
        else:
            routes[f"{namespace}{entry.name or entry.pattern}"] = names
    return routes


class Targets:
    """Gives every route something real to point at, with results published and then reopened."""

    def __init__(self, world):
        organizer = world.access(world.organizer)
        exclusion = exclude(organizer, round_id="main", judge_id="sea-judge", reason="Left early")
        run = rank_round(organizer, round_id="main")
        publish(organizer, round_id="main", number=run.number)
        reopen(organizer, round_id="main", reason="A late review")
        world.change_round(opens_at=world.event.submissions_close)
        world.open_submissions()
        world.change_event(early_gallery=True)
        invited = world.person("invited", Role.JUDGE, user=None)
        self.arguments = {
            "slug": "hack",
            "track_id": "land",
            "person_id": "judge",
            "judge_id": "judge",
            "project_id": "kite",
            "round_id": "main",
            "exclusion_id": exclusion.external_id,
            "number": run.number,
            "token": invitation_url(invited).split("/")[-2],
            "app_label": "events",
            **account_arguments(world),
        }
        self.rows = {
            "events_user": world.judge.user,
            "events_event": world.event,
            "events_track": world.land,
            "events_person": world.judge,
            "submissions_project": world.kite,
            "judging_round": world.round,
            "judging_review": world.judge.reviews.first(),
            "judging_exclusion": exclusion,
        }

    def path(self, route, parameters, invent=None):
        """With `invent`, that parameter names something that does not exist."""
        arguments = dict(self.arguments)
        if "object_id" in parameters:
            arguments["object_id"] = self.rows[route.removeprefix("admin:").rpartition("_")[0]].pk
        if invent:
            arguments[invent] = 987654 if isinstance(arguments[invent], int) else "invented"
        path = reverse(route, kwargs={name: arguments[name] for name in parameters})
        if route.endswith("_changelist") and not route.startswith(SITE_LISTS):
            return f"{path}?event={arguments['slug']}"
        if route.endswith("_add") and not route.startswith(SITE_LISTS):
            return f"{path}?_changelist_filters=event%3D{arguments['slug']}"
        return path


SITE_LISTS = ("admin:events_user", "admin:events_event", "admin:portal_siteentry")
