from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError
from django.utils.translation import gettext as _

from audit.services import open_log
from evenhand.core.errors import Invalid
from evenhand.core.models import validate
from events import actions
from events.access import Viewer, require_admin
from events.models import Event, Track
from judging.services.rounds import create_first_round


def create_event(viewer: Viewer, *, values: Mapping[str, Any]) -> Event:
    """An event that is ready to use: it has a track, a round and a rubric to edit."""
    admin = require_admin(viewer)
    event = Event(is_demo=admin.is_demo, **values)
    with open_log(event.chain, actor=admin.actor) as log:
        save_new_event(event)
        Track.objects.create(event=event, name=_("General"))
        create_first_round(event)
        log.record(actions.EVENT_CREATED)
    return event


def save_new_event(event: Event) -> None:
    validate(event)
    try:
        event.save()
    except IntegrityError:
        # A new event has a lock of its own, so another request may have just taken the name.
        raise Invalid({"slug": [_("Another event already has this short name.")]}) from None
