"""What a judge's phone calls. These alone take a badge, as well as a session or a token."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.translation import activate
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.languages import browser_language
from events.access import Access, Permission
from events.web.api.base import Endpoint, repeatable
from events.web.api.permissions import DeclaredPermission, allow, allowed_by
from judging.attachments import issue_file_pass
from judging.floor import selectors
from judging.floor.api import serializers
from judging.floor.badges import access_by_badge
from judging.floor.plan import Stand
from judging.floor.services.walking import Directions, own_round, sync_phone
from judging.modes import mode_of
from submissions.views.gallery import project_context

CARD = [name for name in Stand.__slots__ if name != "pk"]
CRITERION = [
    "key",
    "label",
    "description",
    *("kind", "weight", "low", "high", "step", "lower_is_better", "for_team", "meanings"),
]


class BadgeAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Access] | None:
        scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "badge":
            return None
        slug = (request.parser_context or {})["kwargs"]["slug"]
        if token.isprintable() and (access := access_by_badge(slug, token.strip())):
            vars(request._request)["access"] = access  # So that refusals name the judge.
            return AnonymousUser(), access
        message = _("This badge has expired or was cancelled. Ask the organizers for a new one.")
        raise AuthenticationFailed(message, "invalid_badge")

    def authenticate_header(self, request: Request) -> str:
        return "Badge"


class BadgeScheme(OpenApiAuthenticationExtension):
    target_class = BadgeAuthentication
    name = "badgeAuth"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        about = "The word Badge, a space, and the token from a judge's badge."
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": about}


class BadgeOrDeclaredPermission(DeclaredPermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        if isinstance(request.auth, Access) and Permission.JUDGE in allowed_by(
            view, request.method or ""
        ):
            view.access = request.auth
            return True
        return super().has_permission(request, view)


class PhoneEndpoint(Endpoint):
    authentication_classes = [BadgeAuthentication, *Endpoint.authentication_classes]
    permission_classes = [BadgeOrDeclaredPermission]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Unlike the rest of the API, these answers are shown to judges as they are.
        activate(browser_language(request._request))
        super().initial(request, *args, **kwargs)


class OwnFloor(PhoneEndpoint):
    serializer_class = serializers.OwnFloorSerializer

    @allow(Permission.JUDGE)
    def get(self, request: Request, slug: str) -> Response:
        """Who you are, and your rounds that are on the floor or pairwise."""
        if request.auth is None:  # The phone page is the same for all, so it cannot hold a token.
            get_token(request._request)
        judge, rounds = self.access.member(Permission.JUDGE), selectors.phone_rounds(self.access)
        return self.one({"event": self.access.event, "judge": judge, "rounds": rounds})


class FloorWalk(PhoneEndpoint):
    serializer_class = serializers.WalkSerializer

    @extend_schema(responses=serializers.DirectionsSerializer)
    @repeatable
    @allow(Permission.JUDGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Send what you have to say, if anything, and get your next tables."""
        return Response(_as_data(sync_phone(self.access, round_id=round_id, **self.body())))


class FloorEntry(PhoneEndpoint):
    serializer_class = serializers.FloorEntrySerializer

    @allow(Permission.JUDGE)
    def get(self, request: Request, slug: str, round_id: str, project_id: str) -> Response:
        """The whole entry of a project that you were sent to."""
        access = self.access
        project = selectors.offered_entry(access, own_round(access, round_id), project_id)
        context = {"event": access.event, **project_context(access, project, private=True)}
        context["file_pass"] = issue_file_pass(access, project)
        return self.one({"html": render_to_string("submissions/content.html", context)})


def _as_data(directions: Directions) -> dict[str, Any]:
    """DirectionsSerializer's shape. Building that serializer would cost as much as the write."""
    itinerary = directions.itinerary
    round, stands = itinerary.round, itinerary.plan.stands
    hidden = {"team": ""} if round.event.hides_teams else {}
    stage = itinerary.plan.stage
    at_tables = itinerary.plan.at_tables and not stage
    marks = itinerary.own_marks() if stage else itinerary.owed
    hidden |= {} if at_tables else {"table": "", "zone": ""}

    def card(place: int) -> dict[str, Any]:
        return {name: getattr(stands[place], name) for name in CARD} | hidden

    mode = mode_of(round)
    previous = None if mode.has_reviews else itinerary.previous()
    return {
        "state": directions.state,
        "phase": round.phase,
        "pairwise": not mode.has_reviews,
        "at_tables": at_tables,
        "rubric": round.rubric.number,
        "criteria": [
            {name: getattr(item, name) for name in CRITERION}
            | {"hint": round.rubric.hint(item), "options": [*item.options.items()]}
            for item in mode.items
        ],
        "points": round.rubric.out_of if round.rubric.points else None,
        "route": [card(place) | {"marks": marks.get(place, {})} for place in directions.route],
        "lineup": [
            card(place) | {"marks": marks.get(place, {})}
            for place in range(len(stands) if stage else 0)
            if itinerary.reach[place]
        ],
        "previous": None if previous is None else card(previous),
        "seen": len(itinerary.seen()),
        "has_projects": bool(itinerary.reach.any()),
        "receipts": [asdict(receipt) for receipt in directions.receipts],
    }
