from base64 import b64encode
from datetime import datetime, timedelta
from typing import Any, Self
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import gettext_lazy as _

from evenhand.core.hashing import canonical_json
from events.models import EventPart
from events.webhooks.addresses import validate_destination
from events.webhooks.types import MESSAGE_TYPES

SECRETS_OVERLAP = timedelta(hours=24)


def validate_types(types: Any) -> None:
    if unknown := sorted(set(types) - MESSAGE_TYPES.keys()):
        raise ValidationError(_("There is no such type: %s.") % ", ".join(unknown))


def new_message_id() -> str:
    return f"msg_{get_random_string(24)}"


class Webhook(EventPart):
    url = models.CharField(_("address"), max_length=2000, validators=[validate_destination])
    description = models.CharField(_("description"), max_length=200, blank=True)
    types = models.JSONField(
        _("types"),
        default=list,
        blank=True,
        validators=[validate_types],
        help_text=_("With none chosen, every type is sent."),
    )
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("While it is paused, its messages wait.")
    )
    # The audit log is the queue. This is the last entry that has been turned into deliveries.
    cursor = models.PositiveBigIntegerField(editable=False)
    secret_number = models.PositiveIntegerField(default=1, editable=False)
    rotated_at = models.DateTimeField(null=True, editable=False, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta(EventPart.Meta):
        verbose_name = _("webhook")
        default_related_name = "webhooks"
        ordering = ["pk"]

    def __str__(self) -> str:
        """Return the description or the host. The address's path is often a secret."""
        return self.description or urlsplit(self.url).netloc

    @property
    def secret(self) -> str:
        return self._secret(self.secret_number)

    def signing_secrets(self) -> list[str]:
        """Return the secret, and for a while the old one, so that the receiver can switch."""
        overlapping = self.rotated_at and timezone.now() < self.rotated_at + SECRETS_OVERLAP
        return [self.secret, *([self._secret(self.secret_number - 1)] if overlapping else [])]

    def _secret(self, number: int) -> str:
        """Derive a secret from the installation's key, so that the database holds none."""
        name = f"{self.event.uid}:{self.external_id}:{number}"
        key = salted_hmac("webhook", name, algorithm="sha256").digest()
        return f"whsec_{b64encode(key).decode()}"


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def failing(self) -> Self:
        """Return the deliveries that have failed, for good or so far."""
        return self.filter(failures__gt=0).exclude(state=Delivery.State.DELIVERED)


class Delivery(models.Model):
    """One message to one webhook, with every try at sending it."""

    class State(models.TextChoices):
        PENDING = "pending", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.CharField(max_length=32, default=new_message_id, unique=True)
    type = models.CharField(max_length=60)
    data = models.JSONField()
    happened_at = models.DateTimeField(db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    # While a try is under way, this is when it counts as lost with its worker.
    due_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)  # Since it was queued or replayed.
    attempts = models.JSONField(default=list)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["webhook", "due_at", "id"], name="deliveries_in_turn")]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state="pending", due_at__isnull=False)
                | (~models.Q(state="pending") & models.Q(due_at=None)),
                name="only_waiting_deliveries_are_due",
            )
        ]

    def __str__(self) -> str:
        return self.message_id

    @property
    def payload(self) -> dict[str, Any]:
        return {"type": self.type, "timestamp": self.happened_at.isoformat(), "data": self.data}

    @property
    def body(self) -> str:
        return canonical_json(self.payload)

    def dated_attempts(self) -> list[tuple[datetime, dict[str, Any]]]:
        return [(datetime.fromisoformat(attempt["at"]), attempt) for attempt in self.attempts]
