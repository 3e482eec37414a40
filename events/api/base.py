from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response

from events.access import Access
from events.api.permissions import Handler


class Endpoint(GenericAPIView[Any]):
    """A thin view over services and selectors. Inside an event, it is handed `access`."""

    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    access: Access

    def body(self, shape: type[serializers.Serializer[Any]] | None = None) -> dict[str, Any]:
        """The validated request. Nothing is parsed before this is called."""
        serializer = (shape or self.get_serializer_class())(
            data=self.request.data, partial=self.request.method == "PATCH"
        )
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def one(self, row: object, *, status: int = 200) -> Response:
        return Response(self.get_serializer(row).data, status=status)

    def page(self, rows: QuerySet[Any] | Sequence[Any]) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


def paged(handler: Handler) -> Handler:
    """Tells the OpenAPI document that this handler answers with `Endpoint.page`."""
    handler.paged = True  # type: ignore[attr-defined]
    return handler


csv_download: Callable[[Any], Any] = extend_schema(responses={(200, "text/csv"): str})


class IdField(serializers.CharField):
    """A row's id as the API knows it."""

    def __init__(self, of: str = "") -> None:
        super().__init__(
            source=f"{of}.external_id".lstrip("."), read_only=True, allow_null=bool(of)
        )
