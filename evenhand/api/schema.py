from functools import cache

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from events.web.api.base import Endpoint
from events.web.api.permissions import Caller, allow


class Schema(Endpoint):
    schema = None

    @allow(Caller.ANYONE)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(document_as_json(), content_type="application/json")


@csrf_exempt  # So that a POST is told that it is the wrong method.
@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's stylesheet holds its icons.
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@cache
def document_as_json() -> bytes:
    """Return the OpenAPI document, which takes a second to build and so is built once."""
    return bytes(JSONRenderer().render(SchemaGenerator().get_schema(public=True)))
