"""Builds the OpenAPI document from what the handlers declare."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from events.access import May
from events.api.permissions import Who, allowed_by


class DeclaredSchema(AutoSchema):
    def _is_list_view(self, serializer: Any = None) -> bool:
        return getattr(getattr(self.view, self.method.lower()), "paged", False)

    def _is_create_operation(self) -> bool:
        return getattr(getattr(self.view, self.method.lower()), "creates", False)

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__}"

    def get_auth(self) -> list[Any]:
        public = {May.VIEW, Who.ANYONE} & set(allowed_by(self.view, self.method))
        return [*super().get_auth(), *([{}] if public else [])]


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "events.authentication.BearerAuthentication"
    name = "bearerAuth"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
