from django.forms import FloatField
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import Endpoint
from events.web.api.permissions import Caller, allow
from events.web.api.typed import schema_of
from judging.engine.allocation.planner import EventPlan
from judging.planner import PlannerForm, plan

plans = extend_schema(
    parameters=[
        OpenApiParameter(name, float if isinstance(field, FloatField) else int, required=True)
        for name, field in PlannerForm.base_fields.items()
    ],
    responses={200: schema_of(EventPlan)},
)


class Planner(Endpoint):
    @plans
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """As `manage.py plan_event --format json`."""
        return Response(plan(request.query_params))


class SitePlanner(Endpoint):
    @plans
    @allow(Caller.ORGANIZER)
    def get(self, request: Request) -> Response:
        """What so much judging would find, before there is an event."""
        return Response(plan(request.query_params))
