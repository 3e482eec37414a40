from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar

from django.db import IntegrityError
from django.db.models import Model
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from audit.services import open_log
from evenhand.core.errors import Invalid
from evenhand.core.models import validate
from evenhand.core.times import check_year
from evenhand.lifecycle.starting_points import Start, StartingPoint, starting_point
from events import actions
from events.access import Access, Permission, Viewer, require_admin
from events.grants import sync_grants
from events.models import Event, Role, Track
from judging.services.rounds import create_first_round


def create_event(viewer: Viewer, *, values: Mapping[str, Any]) -> Event:
    """Create an event from its `starting_point`, with a track, a round and a rubric to edit."""
    admin, values = require_admin(viewer), dict(values)
    start = starting_point(values.pop("starting_point", "") or Start.PLAIN)
    event = Event(is_demo=admin.is_demo, **{**start.event, **values})
    with open_log(event.chain, actor=admin.actor) as log:
        set_up_event(event, start)
        log.record(actions.EVENT_CREATED)
    return event


def set_up_event(event: Event, start: StartingPoint) -> None:
    save_new_event(event)
    Track.objects.create(event=event, name=_("General"))
    create_first_round(event, start.criteria, **start.round)
    for question in start.questions:
        event.questions.create(**question)
    for prize in start.prizes:
        event.prizes.create(**prize)


def save_new_event(event: Event) -> None:
    validate(event)
    try:
        event.save()
    except IntegrityError:
        # A new event has a lock of its own, so another request may have just taken the name.
        raise Invalid({"slug": [_("Another event already has this short name.")]}) from None


Row = TypeVar("Row", bound=Model)
ROUND_SETTINGS = [
    "name",
    "mode",
    "spans_tracks",
    "goal",
    "reviews_per_project",
    "places",
    "method",
    "duplicates",
    "focus_budget",
    "focus_by_itself",
    "practice_entry",
]


def clone_event(access: Access, *, slug: str, name: str, submissions_close: datetime) -> Event:
    """Create a draft with the same set-up, its dates moved along, and only its maker in it."""
    access.require(Permission.MANAGE)
    source, user = access.event, access.user
    check_year("submissions_close", submissions_close)
    # Within one zone Python counts by the wall clock, so noon stays noon across summer time.
    zone = source.zone
    shift = submissions_close.astimezone(zone) - source.submissions_close.astimezone(zone)

    def moved(moment: datetime | None) -> datetime | None:
        return moment and moment.astimezone(zone) + shift

    event = Event(**model_to_dict(source, exclude=["id", "visibility"]))
    event.logo, event.cover = source.logo, source.cover
    event.slug, event.name, event.is_demo = slug, name, bool(user and user.is_demo)
    event.submissions_open = moved(source.submissions_open)
    event.submissions_close = submissions_close
    with open_log(event.chain, actor=user.actor if user else access.actor) as log:
        save_new_event(event)
        tracks = {track.pk: _copy(track, event=event) for track in source.tracks.all()}
        questions = {asked.pk: _copy(asked, event=event) for asked in source.questions.all()}
        for sponsor in source.sponsors.all():
            _copy(sponsor, event=event, logo=sponsor.logo)
        for prize in source.prizes.select_related("budget"):
            copied = _copy(prize, event=event, track=prize.track_id and tracks[prize.track_id])
            if budget := getattr(prize, "budget", None):
                _copy(budget, prize=copied, question=questions[budget.question_id])
        first = source.rounds.earliest("pk")
        create_first_round(
            event,
            first.rubric.items,
            points=first.rubric.points,
            opens_at=moved(first.opens_at),
            closes_at=moved(first.closes_at),
            **model_to_dict(first, ROUND_SETTINGS),
        )
        if user and access.person:
            event.people.create(role=Role.ORGANIZER, user=user, name=user.name, email=user.email)
            sync_grants(event)
        log.record(actions.EVENT_CLONED, source=source.slug)
    return event


def _copy(row: Row, **changes: Any) -> Row:
    return type(row)._default_manager.create(**model_to_dict(row, exclude=["id"]) | changes)
