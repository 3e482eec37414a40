from collections.abc import Mapping
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from evenhand.core.models import save_changes, validate
from events.access import Access, Permission
from events.webhooks import actions, selectors
from events.webhooks.models import Delivery, Webhook
from events.webhooks.types import TEST

MAX_WEBHOOKS = 10


def add_webhook(access: Access, *, values: Mapping[str, Any]) -> Webhook:
    """Add a webhook, which gets what happens from now on."""
    with access.writing(Permission.MANAGE) as log:
        if selectors.webhooks(access).count() >= MAX_WEBHOOKS:
            raise Conflict(_("An event has at most %d webhooks.") % MAX_WEBHOOKS, code="too_many")
        webhook = Webhook(event=access.event, cursor=log.chain.length, **values)
        validate(webhook)
        webhook.save()
        log.record(actions.ADDED, webhook=webhook.external_id)
    return webhook


def change_webhook(access: Access, *, webhook_id: str, changes: Mapping[str, Any]) -> Webhook:
    with access.writing(Permission.MANAGE) as log:
        webhook = selectors.webhook(access, webhook_id)
        if fields := save_changes(webhook, changes):
            log.record(actions.CHANGED, webhook=webhook_id, fields=fields)
    return webhook


def remove_webhook(access: Access, *, webhook_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        webhook = selectors.webhook(access, webhook_id)
        access.warn(_("%s gets no more messages, and its log is deleted.") % webhook)
        if waiting := webhook.deliveries.filter(state=Delivery.State.PENDING).count():
            access.warn(_("Messages that are waiting, and are never sent: %d.") % waiting)
        webhook.delete()
        log.record(actions.REMOVED, webhook=webhook_id)


def rotate_secret(access: Access, *, webhook_id: str) -> Webhook:
    with access.writing(Permission.MANAGE) as log:
        webhook = selectors.webhook(access, webhook_id)
        webhook.secret_number, webhook.rotated_at = webhook.secret_number + 1, timezone.now()
        webhook.save(update_fields=["secret_number", "rotated_at"])
        log.record(actions.ROTATED, webhook=webhook_id)
        access.warn(_("%s needs the new secret within 24 hours.") % webhook)
    return webhook


def send_test(access: Access, *, webhook_id: str) -> Delivery:
    with access.writing(Permission.MANAGE) as log:
        now = timezone.now()
        delivery = _active(access, webhook_id).deliveries.create(
            type=TEST, data={"event": access.event.slug}, happened_at=now, due_at=now
        )
        log.record(actions.TESTED, webhook=webhook_id)
    return delivery


def replay(access: Access, *, webhook_id: str, message_id: str | None = None) -> int:
    """Send one message again now, under the same id; or else all that have failed so far."""
    with access.writing(Permission.MANAGE) as log:
        deliveries = _active(access, webhook_id).deliveries
        if message_id:
            chosen = deliveries.filter(pk=selectors.delivery(access, webhook_id, message_id).pk)
        else:
            chosen = deliveries.failing()
        count = chosen.update(state=Delivery.State.PENDING, due_at=timezone.now(), failures=0)
        if count:
            log.record(actions.REPLAYED, webhook=webhook_id, count=count)
    return count


def _active(access: Access, webhook_id: str) -> Webhook:
    webhook = selectors.webhook(access, webhook_id)
    if not webhook.is_active:
        raise Conflict(_("This webhook is paused. Make it active first."), code="webhook_paused")
    return webhook
