from dataclasses import asdict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import CountSerializer, Endpoint
from events.web.api.permissions import allow
from events.web.api.typed import schema_of
from judging.api.responses import RoundFigures
from judging.selectors import rounds
from judging.selectors.overview import figures
from judging.services import reminders
from judging.services.focus import send_focus_batch


class Focus(Endpoint):
    @extend_schema(request=None, responses={200: CountSerializer, 202: CountSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Send the next batch of focus reviews. A large round answers 202, and a job does it."""
        count = send_focus_batch(self.access, round_id=round_id)
        return Response({"count": count}, status=202 if count is None else 200)


class Reminders(Endpoint):
    @extend_schema(request=None, responses=CountSerializer)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, round_id: str) -> Response:
        """Mail the judges who have work left."""
        return Response({"count": reminders.remind_judges(self.access, round_id=round_id)})


class Dashboard(Endpoint):
    @extend_schema(responses={200: schema_of(RoundFigures)})
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """How far judging has come, who is behind, and which prizes are settled."""
        shown = figures(self.access, rounds.round(self.access, round_id))
        judges = [{**vars(row), "judge": row.judge.external_id} for row in shown["judges"]]
        plain = {name: asdict(shown[name]) for name in ("progress", "focus")}
        short = [vars(row) for row in shown["under_reviewed"]]
        return Response({**shown, **plain, "judges": judges, "under_reviewed": short})
