"""Keeps working out the outcome, which can take seconds, out of the event's lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db.models import Max, Q

from audit.actions import Audience, codes_unseen_by
from audit.models import Entry
from audit.services import Log
from events.access import Access, Permission
from judging.actions import REVIEW_REVISED, REVIEW_SUBMITTED

Plan = TypeVar("Plan")


@contextmanager
def writing_as_planned(
    access: Access, plan: Callable[[], Plan], *, round_id: str = ""
) -> Iterator[tuple[Log, Plan]]:
    """Plan outside the lock, and again inside it only if something was written meanwhile.

    With `round_id`, the plan reads no other round's reviews, so their judges can carry on.
    """
    access.require_writable(Permission.MANAGE)
    entries = Entry.objects.filter(chain=access.event.chain)
    seen = entries.aggregate(last=Max("number", default=0))["last"]
    access.event.refresh_from_db()
    planned = plan()
    with access.writing(Permission.MANAGE) as log:
        if entries.filter(number__gt=seen).exclude(_irrelevant(round_id)).exists():
            access.event.refresh_from_db()
            planned = plan()
        yield log, planned


def _irrelevant(round_id: str) -> Q:
    private = Q(action__in=codes_unseen_by(Audience.ORGANIZERS))
    scored = Q(action__in=[REVIEW_SUBMITTED.code, REVIEW_REVISED.code])
    return private | (scored & ~Q(data__round=round_id)) if round_id else private
