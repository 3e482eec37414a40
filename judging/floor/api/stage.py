from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import NotFound
from events.access import Permission
from events.web.api.base import Endpoint
from events.web.api.permissions import allow
from judging.floor.plan import plan_of
from judging.floor.services.stage import MOST_ON_STAGE, set_stage
from judging.selectors import rounds


class StageSerializer(serializers.Serializer[Any]):
    order = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=MOST_ON_STAGE,
        help_text="Projects' ids. At first it is drawn by lot.",
    )
    current = serializers.CharField(
        required=False, allow_blank=True, help_text="Who is presenting. Judges' phones follow it."
    )
    minutes = serializers.IntegerField(required=False, min_value=1, max_value=180)
    ends_at = serializers.DateTimeField(read_only=True)


class RoundStage(Endpoint):
    serializer_class = StageSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, round_id: str) -> Response:
        """The running order of a round on stage, and who is presenting."""
        plan = plan_of(rounds.round(self.access, round_id))
        if not (stage := plan.stage):
            raise NotFound
        timer = {"current": stage.current, "minutes": stage.minutes, "ends_at": stage.ends_at}
        return self.one({"order": [stand.project for stand in plan.stands], **timer})

    @allow(Permission.MANAGE)
    def put(self, request: Request, slug: str, round_id: str) -> Response:
        """Put the round on stage, or change what you send. Taking it off the floor ends that."""
        set_stage(self.access, round_id=round_id, **self.body())
        return self.get(request, slug, round_id)
