from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import Invalid
from events.access import Access, May, require_unarchived
from events.api.permissions import Handler, allow


class Endpoint(GenericAPIView[Any]):
    """A thin view over services and selectors. Inside an event, it is handed `access`."""

    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    access: Access

    def body(self, shape: type[serializers.Serializer[Any]] | None = None) -> dict[str, Any]:
        """The validated request. Nothing is parsed before this is called."""
        if hasattr(self, "access"):
            require_unarchived(self.access.event)
        serializer: Any = (shape or self.get_serializer_class())(
            data=self.request.data, partial=self.request.method == "PATCH"
        )
        serializer.is_valid(raise_exception=True)
        if unknown := sorted(set(self.request.data) - set(serializer.fields)):
            raise Invalid({name: [_("There is no such field.")] for name in unknown})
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


def creates(handler: Handler) -> Handler:
    """Tells the OpenAPI document that this handler answers 201."""
    handler.creates = True  # type: ignore[attr-defined]
    return handler


csv_download: Callable[[Any], Any] = extend_schema(responses={(200, "text/csv"): str})


def csv_view(export: Callable[[Access], StreamingHttpResponse]) -> Callable[..., Any]:
    """An organizer's download."""

    @csv_download
    @allow(May.MANAGE)
    def get(self: Endpoint, request: Request, slug: str) -> StreamingHttpResponse:
        return export(self.access)

    name = export.__name__.title().replace("_", "")
    view: type[Endpoint] = type(name, (Endpoint,), {"get": get, "__doc__": export.__doc__ or " "})
    return view.as_view()


class IdField(serializers.CharField):
    """A row's id as the API knows it."""

    def __init__(self, of: str = "") -> None:
        super().__init__(
            source=f"{of}.external_id".lstrip("."), read_only=True, allow_null=bool(of)
        )
