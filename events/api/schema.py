"""Builds the OpenAPI document from what the handlers declare."""

import inspect
import re
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import SAFE_METHODS

from events.access import May
from events.api import retries
from events.api.base import takes_key
from events.api.permissions import Who, allowed_by
from events.api.problem_schema import problem_references

CALLERS = {
    May.VIEW: "whoever can see the event",
    May.ENTER: "participants",
    May.JUDGE: "judges",
    May.MANAGE: "organizers",
    Who.ANYONE: "anyone",
    Who.ACCOUNT: "any account",
    Who.ORGANIZER: "organizers of any event",
    Who.ADMIN: "site admins",
}
KEY = OpenApiParameter(
    retries.HEADER,
    location=OpenApiParameter.HEADER,
    pattern=retries.KEY_PATTERN,
    description="Such as a UUID. A repeat with the same key gets the first answer, for 24 hours.",
)
# An operation is listed under what follows the event and the round in its path, grouped so.
SECTIONS = {
    "account": "me sign-up sign-in password-resets",
    "site": "accounts signing-keys plan sheet-rankings",
    "events": "logo archive clone audit widget tracks prizes questions",
    "people": "registration registrations invitations mail-invitations judges",
    "teams": "team team-invitations",
    "projects": "draft submission entries eligibility rulings",
    "reviews": "queue scores practice exclusions",
    "assignments": "conflicts detected-conflicts focus reminders",
    "rounds": "rubric phase dashboard",
    "vote": "ballot ballots tally",
    "certificates": "verification",
    "results": "runs awards scorecards reopen",
}
SECTION_OF = {part: name for name, parts in SECTIONS.items() for part in [name, *parts.split()]}


class DeclaredSchema(AutoSchema):
    @property
    def handler(self) -> Any:
        return getattr(self.view, self.method.lower())

    def _is_list_view(self, serializer: Any = None) -> bool:
        return hasattr(self.handler, "paged")

    def _is_create_operation(self) -> bool:
        return hasattr(self.handler, "creates")

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__}"

    @property
    def about(self) -> str:
        return inspect.cleandoc(self.handler.__doc__ or type(self.view).__doc__ or "")

    def get_summary(self) -> str:
        return re.split(r"\.\s|\.$", self.about)[0]

    def get_description(self) -> str:  # type: ignore[override]
        callers = " and ".join(CALLERS[who] for who in allowed_by(self.view, self.method))
        return f"{self.about}\n\nFor {callers}.".strip()

    def get_tags(self) -> list[str]:
        parts = re.findall(r"/([a-z-]+)", self.path.removeprefix("/api/v1"))
        inner = [part for part in parts if part not in ("events", "rounds", "my")]
        if not inner:
            return parts[-1:]
        return [SECTION_OF.get(inner[0], inner[0])]

    def get_auth(self) -> list[Any]:
        public = {May.VIEW, Who.ANYONE} & set(allowed_by(self.view, self.method))
        return [*super().get_auth(), *([{}] if public else [])]

    def get_override_parameters(self) -> list[Any]:
        if hasattr(self.handler, "filters"):
            return [self.handler.filters(partial=True)]
        return [KEY] if takes_key(self.handler, self.method) else []

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        statuses = [400, 401, 403, 404, 409, 429]
        if self.method not in SAFE_METHODS:
            statuses += [413, 415, 422]
        return super()._get_response_bodies(direction) | problem_references(sorted(statuses))


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "events.authentication.BearerAuthentication"
    name = "bearerAuth"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
