from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from events.access import Permission
from events.web.api.base import CountSerializer, Endpoint, IdField, paged
from events.web.api.permissions import allow
from events.webhooks import selectors, services
from events.webhooks.models import Delivery, Webhook
from events.webhooks.types import MESSAGE_TYPES

NO_STORE = {"Cache-Control": "no-store"}


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    id = IdField()
    types = serializers.ListField(
        child=serializers.ChoiceField(list(MESSAGE_TYPES)),
        required=False,
        max_length=len(MESSAGE_TYPES),
        help_text="Empty means all.",
    )

    class Meta:
        model = Webhook
        fields = ["id", "url", "description", "types", "is_active", "created_at"]


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="For checking signatures. Keep it.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class MessageSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    timestamp = serializers.DateTimeField(help_text="When it happened.")
    data = serializers.DictField(help_text="The `event`, and the ids that the type comes with.")  # type: ignore[assignment]


class AttemptSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    status = serializers.IntegerField(allow_null=True, help_text="The receiver's, if it answered.")
    error = serializers.CharField(help_text="Why it did not.")
    milliseconds = serializers.IntegerField()


class DeliverySerializer(serializers.Serializer[Delivery]):
    id = serializers.CharField(source="message_id", help_text="The `webhook-id` header.")
    state = serializers.ChoiceField(Delivery.State.choices)
    due_at = serializers.DateTimeField(allow_null=True)
    payload = MessageSerializer()
    attempts = AttemptSerializer(many=True)


class WebhookList(Endpoint):
    serializer_class = WebhookSerializer

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str) -> Response:
        """The event's webhooks."""
        return self.page(selectors.webhooks(self.access))

    @extend_schema(responses={201: WebhookWithSecretSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str) -> Response:
        """Send what happens from now on to an address."""
        webhook = services.add_webhook(self.access, values=self.body())
        return Response(WebhookWithSecretSerializer(webhook).data, status=201, headers=NO_STORE)


class WebhookDetail(Endpoint):
    serializer_class = WebhookSerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, webhook_id: str) -> Response:
        """One webhook, without its secret."""
        return self.one(selectors.webhook(self.access, webhook_id))

    @allow(Permission.MANAGE)
    def patch(self, request: Request, slug: str, webhook_id: str) -> Response:
        """Change, pause or resume it."""
        changes = self.body()
        return self.one(
            services.change_webhook(self.access, webhook_id=webhook_id, changes=changes)
        )

    @allow(Permission.MANAGE)
    def delete(self, request: Request, slug: str, webhook_id: str) -> Response:
        """Remove it, with its log and the messages that are waiting."""
        services.remove_webhook(self.access, webhook_id=webhook_id)
        return Response(status=204)


class WebhookSecret(Endpoint):
    @extend_schema(request=None, responses=WebhookWithSecretSerializer)
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, webhook_id: str) -> Response:
        """Replace the secret. For 24 hours, messages are signed with the old one too."""
        webhook = services.rotate_secret(self.access, webhook_id=webhook_id)
        return Response(WebhookWithSecretSerializer(webhook).data, headers=NO_STORE)


class WebhookTest(Endpoint):
    serializer_class = DeliverySerializer

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, webhook_id: str) -> Response:
        """Queue a `webhook.test` message, which is tried once."""
        return self.one(services.send_test(self.access, webhook_id=webhook_id), status=202)


class DeliveryFilter(filters.FilterSet):
    state = filters.ChoiceFilter(choices=Delivery.State.choices)
    type = filters.CharFilter()


class DeliveryList(Endpoint):
    serializer_class = DeliverySerializer
    filterset_class = DeliveryFilter

    @paged
    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, webhook_id: str) -> Response:
        """The last 30 days' messages, newest first."""
        return self.page(selectors.deliveries(self.access, webhook_id))


class DeliveryDetail(Endpoint):
    serializer_class = DeliverySerializer

    @allow(Permission.MANAGE)
    def get(self, request: Request, slug: str, **ids: str) -> Response:
        """One message, with every try."""
        return self.one(selectors.delivery(self.access, **ids))


class Replay(Endpoint):
    """Send this message again, under the same id."""

    @extend_schema(request=None, responses={202: CountSerializer})
    @allow(Permission.MANAGE)
    def post(self, request: Request, slug: str, **ids: str) -> Response:
        return Response({"count": services.replay(self.access, **ids)}, status=202)


class ReplayAll(Replay):
    """Send now every message that has failed so far."""
