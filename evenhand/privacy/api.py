from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.privacy.erasure import erase_account
from evenhand.privacy.export import AS_DOWNLOAD, export_account
from events.accounts.authentication import signed_in_recently
from events.web.api.base import Endpoint
from events.web.api.permissions import Caller, allow, token_of


class ErasureSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,
        help_text="Needed unless a session that began in the last five minutes is asking.",
    )


class AccountExport(Endpoint):
    @extend_schema(responses={200: dict})
    @allow(Caller.ACCOUNT)
    def get(self, request: Request) -> Response:
        """Your account, places, teams, project versions, reviews, tokens and audit entries."""
        return Response(export_account(request.user), headers=AS_DOWNLOAD)


class AccountErasure(Endpoint):
    serializer_class = ErasureSerializer

    @extend_schema(responses={204: None})
    @allow(Caller.ACCOUNT)
    def post(self, request: Request) -> Response:
        """Erase your account for good. Your entries and reviews stay, without your name."""
        recent = not token_of(request) and signed_in_recently(request)
        erase_account(request.user, just_signed_in=recent, **self.body())
        return Response(status=204)
