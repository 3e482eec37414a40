from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.widget.options import CONTENTS, MAX_PER_PAGE, THEMES, WidgetForm, embedding
from events.access import Permission
from events.web.api.base import Endpoint
from events.web.api.permissions import allow


class EmbeddingSerializer(serializers.Serializer[Any]):
    url = serializers.URLField()
    script = serializers.CharField(help_text="Makes a frame that grows to fit.")
    iframe = serializers.CharField(help_text="For a site that allows no scripts.")


class WidgetEmbedding(Endpoint):
    serializer_class = EmbeddingSerializer

    @extend_schema(
        parameters=[
            OpenApiParameter("show", enum=list(dict(CONTENTS))),
            OpenApiParameter("track"),
            OpenApiParameter("round"),
            OpenApiParameter("theme", enum=list(dict(THEMES))),
            OpenApiParameter("size", int, description=f"Projects on a page: 1 to {MAX_PER_PAGE}."),
        ]
    )
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The lines that embed the gallery or the results in another site."""
        return self.one(embedding(self.access.event, WidgetForm(request.query_params).options()))
