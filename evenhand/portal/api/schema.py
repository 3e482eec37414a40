from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from rest_framework.request import Request
from rest_framework.response import Response

from events.api.base import Endpoint
from events.api.permissions import Who, allow


class Schema(Endpoint):
    schema = None

    @allow(Who.ANYONE)
    def get(self, request: Request) -> Response:
        return Response(_document())


@cache
def _document() -> Any:
    """It takes a second to build, and is the same for everyone until the next release."""
    return SchemaGenerator().get_schema(public=True)
