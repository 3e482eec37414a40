from django.db.models import Count, OuterRef, QuerySet, Subquery

from evenhand.core.errors import NotFound
from events.access import Access, Permission
from events.selectors import by_id
from events.webhooks.models import Delivery, Webhook


def webhooks(access: Access) -> QuerySet[Webhook]:
    access.require(Permission.MANAGE)
    return access.event.webhooks.all()


def webhooks_with_failures(access: Access) -> QuerySet[Webhook]:
    """Return the webhooks, each with `failing`, the number of its undelivered messages."""
    failing = Delivery.objects.failing().filter(webhook=OuterRef("pk")).values("webhook")
    return webhooks(access).annotate(failing=Subquery(failing.annotate(n=Count("pk")).values("n")))


def webhook(access: Access, webhook_id: str) -> Webhook:
    return by_id(webhooks(access), webhook_id)


def deliveries(access: Access, webhook_id: str) -> QuerySet[Delivery]:
    return webhook(access, webhook_id).deliveries.order_by("-pk")


def delivery(access: Access, webhook_id: str, message_id: str) -> Delivery:
    for found in deliveries(access, webhook_id).filter(message_id=message_id):
        return found
    raise NotFound
