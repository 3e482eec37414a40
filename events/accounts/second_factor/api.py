from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import require_account
from events.accounts.api.credentials import password_field, returns_nothing
from events.accounts.authentication import keep_session, require_holder
from events.accounts.second_factor import services
from events.web.api.base import Endpoint
from events.web.api.permissions import Caller, allow


class SecondFactorSerializer(serializers.Serializer[Any]):
    is_on = serializers.BooleanField()
    recovery_codes_left = serializers.IntegerField()


class FactorCodeSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(max_length=services.MAX_CODE_LENGTH)


class FactorSetupSerializer(FactorCodeSerializer):
    secret = serializers.RegexField(
        services.SECRET_PATTERN, help_text="20 random bytes in base 32, as given to the app."
    )
    password = password_field(default="")


class RecoveryCodesSerializer(serializers.Serializer[Any]):
    recovery_codes = serializers.ListField(
        child=serializers.CharField(), help_text="Shown this once."
    )


class SecondFactor(Endpoint):
    serializer_class = SecondFactorSerializer

    @allow(Caller.ACCOUNT)
    def get(self, request: Request) -> Response:
        """Whether you have a second factor."""
        user = require_account(request.user)
        left = services.recovery_codes_left(user)
        return self.one({"is_on": user.has_second_factor, "recovery_codes_left": left})

    @extend_schema(request=FactorSetupSerializer, responses=RecoveryCodesSerializer)
    @allow(Caller.ACCOUNT)
    def put(self, request: Request) -> Response:
        """Set up an authenticator app. Other sessions and all tokens end, this one included."""
        body = self.body(FactorSetupSerializer)
        require_holder(request._request, body["password"])
        codes = services.add_second_factor(request.user, secret=body["secret"], code=body["code"])
        keep_session(request._request)
        return _shown_once(codes)


class FactorRemoval(Endpoint):
    serializer_class = FactorCodeSerializer

    @returns_nothing
    @allow(Caller.ACCOUNT)
    def post(self, request: Request) -> Response:
        """Turn your second factor off. Other sessions and all tokens end, this one included."""
        services.remove_second_factor(request.user, **self.body())
        keep_session(request._request)
        return Response(status=204)


class RecoveryCodes(Endpoint):
    serializer_class = FactorCodeSerializer

    @extend_schema(responses=RecoveryCodesSerializer)
    @allow(Caller.ACCOUNT)
    def post(self, request: Request) -> Response:
        """Replace your recovery codes."""
        return _shown_once(services.replace_recovery_codes(request.user, **self.body()))


def _shown_once(codes: list[str]) -> Response:
    return Response({"recovery_codes": codes}, headers={"Cache-Control": "no-store"})
