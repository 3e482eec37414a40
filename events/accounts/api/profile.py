from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from events.accounts import selectors, serializers
from events.accounts.services import issue_token, revoke_token, update_profile
from events.models import ApiToken
from events.web.api.base import Endpoint, paged
from events.web.api.permissions import Caller, allow, token_of


def issued_token_response(token: ApiToken, secret: str) -> Response:
    shown = {**serializers.TokenSerializer(token).data, "secret": secret}
    return Response(shown, status=201, headers={"Cache-Control": "no-store"})


class Profile(Endpoint):
    serializer_class = serializers.ProfileSerializer

    @allow(Caller.ACCOUNT)
    def get(self, request: Request) -> Response:
        """Your account."""
        return self.one(request.user)

    @allow(Caller.ACCOUNT)
    def patch(self, request: Request) -> Response:
        """Change your name."""
        return self.one(update_profile(request.user, changes=self.body()))


class OwnPlaces(Endpoint):
    serializer_class = serializers.PlaceSerializer

    @paged
    @allow(Caller.ACCOUNT)
    def get(self, request: Request) -> Response:
        """Your events, with your role in each."""
        return self.page(selectors.own_places(request.user))


class TokenList(Endpoint):
    serializer_class = serializers.TokenSerializer

    @paged
    @allow(Caller.ACCOUNT)
    def get(self, request: Request) -> Response:
        """Your API tokens, without their secrets."""
        return self.page(selectors.own_tokens(request.user))

    @extend_schema(
        request=serializers.TokenRequestSerializer,
        responses={201: serializers.IssuedTokenSerializer},
    )
    @allow(Caller.ACCOUNT)
    def post(self, request: Request) -> Response:
        """A token that another one issues expires no later than it, and is revoked with it."""
        wanted = self.body(serializers.TokenRequestSerializer)
        return issued_token_response(*issue_token(request.user, parent=token_of(request), **wanted))


class TokenDetail(Endpoint):
    serializer_class = serializers.TokenSerializer

    @allow(Caller.ACCOUNT)
    def delete(self, request: Request, token_id: str) -> Response:
        """Revoke a token, and those that it issued."""
        revoke_token(request.user, token_id=token_id)
        return Response(status=204)
