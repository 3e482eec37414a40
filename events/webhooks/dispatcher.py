"""Turns audit entries into deliveries, and sends those that are due, in the job worker."""

import random
import time
from datetime import timedelta
from http import HTTPStatus
from queue import Empty, SimpleQueue
from threading import Thread

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from audit.models import Chain, Entry
from audit.services import SYSTEM, open_log
from events.webhooks import actions
from events.webhooks.models import Delivery, Webhook
from events.webhooks.sending import SendResult, send
from events.webhooks.types import MESSAGE_TYPES, TEST

# The specification's schedule, which ends after about three days.
RETRY_DELAYS = [
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
]
LEASE = timedelta(seconds=30)
RETENTION = timedelta(days=30)
MAX_LOGGED_ATTEMPTS = 20
BATCH_SIZE = 1000


class WebhookDispatcher:
    """A sender with at most one message in flight for each webhook, each in its own thread."""

    def __init__(self) -> None:
        self.in_flight: set[int] = set()
        self.results: SimpleQueue[tuple[Delivery, SendResult]] = SimpleQueue()

    def work(self, seconds: float = 1) -> None:
        """Send until nothing is due, or for this long. The next call takes up what is slow."""
        queue_deliveries()
        end, failing = time.monotonic() + seconds, set[int]()
        while (left := end - time.monotonic()) > 0:
            for delivery in _claim_due(excluding=self.in_flight | failing):
                self._start(delivery)
            if not self.in_flight:
                return
            try:
                delivery, result = self.results.get(timeout=left)
            except Empty:
                return
            self.in_flight.remove(delivery.webhook_id)
            _record(delivery, result)
            if not result.succeeded:  # So that a receiver in trouble gets no flood.
                failing.add(delivery.webhook_id)

    def _start(self, delivery: Delivery) -> None:
        url, secrets = delivery.webhook.url, delivery.webhook.signing_secrets()

        def post() -> None:
            result = send(url, message_id=delivery.message_id, body=delivery.body, secrets=secrets)
            self.results.put((delivery, result))

        Thread(target=post, daemon=True).start()
        self.in_flight.add(delivery.webhook_id)


def queue_deliveries() -> None:
    webhooks = list(Webhook.objects.filter(is_active=True).select_related("event"))
    chains = Chain.objects.in_bulk({webhook.event.chain for webhook in webhooks})
    for webhook in webhooks:
        # Entries commit in the order of their numbers, so none can turn up behind the cursor.
        until = min(chains[webhook.event.chain].length, webhook.cursor + BATCH_SIZE)
        if until <= webhook.cursor:
            continue
        entries = Entry.objects.filter(
            chain=webhook.event.chain,
            number__range=(webhook.cursor + 1, until),
            action__in=webhook.types or list(MESSAGE_TYPES),
        )
        deliveries = [_delivery_of(webhook, entry) for entry in entries.order_by("number")]
        with transaction.atomic():
            if Webhook.objects.filter(pk=webhook.pk, cursor=webhook.cursor).update(cursor=until):
                Delivery.objects.bulk_create(deliveries)


def delete_old_deliveries() -> None:
    old = Delivery.objects.filter(happened_at__lt=timezone.now() - RETENTION, due_at=None)
    if old.exists():  # Looking first spares SQLite a write lock.
        old.delete()


def _delivery_of(webhook: Webhook, entry: Entry) -> Delivery:
    facts = {name: entry.data[name] for name in MESSAGE_TYPES[entry.action] if name in entry.data}
    return Delivery(
        webhook=webhook,
        type=entry.action,
        data={"event": webhook.event.slug, **facts},
        happened_at=entry.at,
        due_at=entry.at,
    )


def _claim_due(*, excluding: set[int]) -> list[Delivery]:
    """Lease each webhook's next delivery. If this worker dies, it is due again later."""
    now = timezone.now()
    due = Delivery.objects.filter(webhook=OuterRef("pk"), due_at__lte=now).order_by("due_at", "pk")
    idle = Webhook.objects.filter(is_active=True).exclude(pk__in=excluding)
    firsts = idle.annotate(first=Subquery(due.values("pk")[:1])).values("first")
    claimed = []
    for delivery in list(Delivery.objects.filter(pk__in=firsts).select_related("webhook__event")):
        if Delivery.objects.filter(pk=delivery.pk, due_at=delivery.due_at).update(
            due_at=now + LEASE
        ):
            delivery.due_at = now + LEASE
            claimed.append(delivery)
    return claimed


def _record(claimed: Delivery, result: SendResult) -> None:
    now = timezone.now()
    attempt = {"at": now.isoformat(), **vars(result)}
    del attempt["retry_after"]
    with transaction.atomic():
        for delivery in Delivery.objects.select_for_update().filter(pk=claimed.pk):
            delivery.attempts = [*delivery.attempts, attempt][-MAX_LOGGED_ATTEMPTS:]
            if delivery.due_at == claimed.due_at:  # Otherwise it has been replayed meanwhile.
                _reschedule(delivery, result)
            delivery.save()
    if result.status == HTTPStatus.GONE:
        _pause(claimed.webhook)


def _reschedule(delivery: Delivery, result: SendResult) -> None:
    if result.succeeded:
        delivery.state, delivery.due_at = Delivery.State.DELIVERED, None
        return
    delivery.failures += 1
    if delivery.type == TEST or delivery.failures > len(RETRY_DELAYS):
        delivery.state, delivery.due_at = Delivery.State.FAILED, None
        return
    asked = min(timedelta(seconds=result.retry_after), RETRY_DELAYS[-1])
    delay = RETRY_DELAYS[delivery.failures - 1] * random.uniform(1, 1.1)
    delivery.due_at = timezone.now() + max(delay, asked)


def _pause(webhook: Webhook) -> None:
    with open_log(webhook.event.chain, actor=SYSTEM) as log:
        if Webhook.objects.filter(pk=webhook.pk, url=webhook.url, is_active=True).update(
            is_active=False
        ):
            log.record(actions.GONE, webhook=webhook.external_id)
