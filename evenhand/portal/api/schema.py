from typing import Any

from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from events.api.permissions import DeclaredPermission, Who, allow


class Schema(SpectacularJSONAPIView):
    http_method_names = ["get", "head"]
    permission_classes = [DeclaredPermission]
    schema = None

    @allow(Who.ANYONE)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        response: Response = super().get(request, *args, **kwargs)  # type: ignore[no-untyped-call]
        return response
