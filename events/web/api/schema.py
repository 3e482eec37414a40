"""Builds the OpenAPI document from what the handlers declare."""

import inspect
import re
from functools import partial
from typing import Any

from drf_spectacular.contrib.django_filters import DjangoFilterExtension
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import SAFE_METHODS

from events.access import Permission
from events.web.api import idempotency
from events.web.api.base import takes_key
from events.web.api.filters import FilterBackend
from events.web.api.permissions import Caller, allowed_by
from events.web.api.problem_schema import problem_references
from events.web.api.sections import section_of

CALLERS = {
    Permission.VIEW: "whoever can see the event",
    Permission.ENTER: "participants",
    Permission.JUDGE: "judges",
    Permission.MANAGE: "organizers",
    Caller.ANYONE: "anyone",
    Caller.ACCOUNT: "any account",
    Caller.ORGANIZER: "organizers of any event",
    Caller.ADMIN: "site admins",
}
KEY = OpenApiParameter(
    idempotency.HEADER,
    location=OpenApiParameter.HEADER,
    pattern=idempotency.KEY_PATTERN,
    description="Such as a UUID. A repeat with the same key gets the first answer, for 24 hours.",
)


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
        return [section_of(self.path)]

    def get_auth(self) -> list[Any]:
        public = {Permission.VIEW, Caller.ANYONE} & set(allowed_by(self.view, self.method))
        return [*super().get_auth(), *([{}] if public else [])]

    def get_filter_backends(self) -> list[Any]:
        filtered = self.method == "GET" and hasattr(self.view, "filterset_class")
        return [FilterBackend] if filtered else []

    def get_override_parameters(self) -> list[Any]:
        return [KEY] if takes_key(self.handler, self.method) else []

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        """Map a serializer, leaving the fields that it lists in `withheld` optional."""
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        for name in getattr(serializer, "withheld", ()):
            if name in schema.get("required", []):
                schema["required"].remove(name)
        return schema

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        statuses = [400, 401, 403, 404, 409, 429]
        if self.method not in SAFE_METHODS:
            statuses += [413, 415, 422]
        return super()._get_response_bodies(direction) | problem_references(sorted(statuses))


class FilterParameters(DjangoFilterExtension):
    """The description of a view's filters, made without the queryset that our views lack."""

    target_class = "events.web.api.filters.FilterBackend"
    priority = 1

    def get_schema_operation_parameters(self, auto_schema: Any, *args: Any, **kwargs: Any) -> Any:
        filterset = auto_schema.view.filterset_class
        describe: Any = partial(self.resolve_filter_field, auto_schema, filterset._meta.model)
        return [
            parameter
            for name, field in filterset.base_filters.items()
            for parameter in describe(filterset, name, field)
        ]


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "events.accounts.authentication.BearerAuthentication"
    name = "bearerAuth"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
