from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.bodies import MAX_ORGANIZERS_VALUES, MAX_VALUES, check_body
from evenhand.core.errors import Invalid
from events.access import Access, Permission, require_unarchived
from events.web.api import idempotency
from events.web.api.columns import ColumnSerializer
from events.web.api.permissions import Handler, allow

Export = Callable[[Access], StreamingHttpResponse]


class Endpoint(GenericAPIView[Any]):
    """A thin view over services and selectors. Inside an event, it is handed `access`."""

    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    access: Access

    @property
    def handler(self) -> Any:
        return getattr(self, str(self.request.method).lower())

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if idempotency.HEADER in request.headers and takes_key(self.handler, request.method):
            # Only now, so that a repeat needs the permission too.
            vars(self)[str(request.method).lower()] = partial(idempotency.run_once, self.handler)

    def body(self, serializer_class: Any = None, *, allow_archived: bool = False) -> dict[str, Any]:
        """Parse and validate the request's body, after refusing a write to an archived event."""
        if hasattr(self, "access") and not allow_archived:
            require_unarchived(self.access.event)
        manages, given = hasattr(self, "access") and self.access.manages, self.request.data
        check_body(given, max_values=MAX_ORGANIZERS_VALUES if manages else MAX_VALUES)
        serializer_class = serializer_class or self.get_serializer_class()
        serializer = serializer_class(data=given, partial=self.request.method == "PATCH")
        unknown = sorted(_unknown_fields(serializer, given))
        serializer.is_valid(raise_exception=True)
        if unknown:
            raise Invalid({name: [_("There is no such field.")] for name in unknown})
        return dict(serializer.validated_data)

    def one(self, row: object, *, status: int = 200) -> Response:
        return Response(self.get_serializer(row).data, status=status)

    def page(self, rows: Any) -> Response:
        rows, serializer = self.filter_queryset(rows), self.get_serializer_class()
        if isinstance(rows, QuerySet) and issubclass(serializer, ColumnSerializer):
            values: Any = serializer.paged_values(rows)
            page: Any = self.paginate_queryset(values)
            return self.get_paginated_response(serializer.represent(page, self.access))
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


def _unknown_fields(field: Any, given: Any, place: str = "") -> Iterator[str]:
    """Yield unknown fields at any depth. DRF would drop a misspelt weight without a word.

    It also refuses too long a list, which DRF would do only after validating every item.
    """
    if isinstance(field, serializers.Serializer) and isinstance(given, Mapping):
        for name in given:
            if name in field.fields:
                yield from _unknown_fields(field.fields[name], given[name], f"{place}{name}.")
            else:
                yield f"{place}{name}"
    elif isinstance(given, list) and hasattr(field, "child") and not field.read_only:
        if len(given) > (most := getattr(field, "max_length", None) or len(given)):
            message = field.error_messages["max_length"].format(max_length=most)
            raise Invalid({place.rstrip("."): [message]})
        for number, inner in enumerate(given):
            yield from _unknown_fields(field.child, inner, f"{place}{number}.")


def paged(handler: Handler) -> Handler:
    """Tell the OpenAPI document that this handler answers with `Endpoint.page`."""
    handler.paged = True  # type: ignore[attr-defined]
    return handler


def creates(handler: Handler) -> Handler:
    """Tell the OpenAPI document that this handler answers 201."""
    handler.creates = True  # type: ignore[attr-defined]
    return handler


def repeatable(handler: Handler) -> Handler:
    """Mark a slow write as safe to repeat, so that no Idempotency-Key puts it in a transaction."""
    handler.repeatable = True  # type: ignore[attr-defined]
    return handler


def takes_key(handler: Any, method: str | None) -> bool:
    return method not in SAFE_METHODS and not hasattr(handler, "repeatable")


csv_download: Callable[[Any], Any] = extend_schema(responses={(200, "text/csv"): str})


def csv_view(export: Export, permission: Permission = Permission.MANAGE) -> Any:
    """Return a download view, which takes its name and description from `export`."""

    @csv_download
    @allow(permission)
    def get(self: Endpoint, request: Request, slug: str) -> StreamingHttpResponse:
        return export(self.access)

    name = export.__name__.title().replace("_", "")
    view: type[Endpoint] = type(name, (Endpoint,), {"get": get, "__doc__": export.__doc__})
    return view.as_view()


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(allow_null=True)


class IdField(serializers.CharField):
    """A row's id as the API knows it."""

    def __init__(self, of: str = "") -> None:
        super().__init__(
            source=f"{of}.external_id".lstrip("."), read_only=True, allow_null=bool(of)
        )
