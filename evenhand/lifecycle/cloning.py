from datetime import datetime
from typing import Any, TypeVar

from django.db.models import Model
from django.forms import model_to_dict

from audit.services import open_log
from evenhand.core.times import check_year
from evenhand.lifecycle import actions
from evenhand.lifecycle.services import save_new_event
from events.access import Access, Permission
from events.grants import sync_grants
from events.models import Event, Role
from judging.services.rounds import create_first_round

Row = TypeVar("Row", bound=Model)

SETTINGS = [
    "description",
    "rules",
    "logo",
    "accent",
    "time_zone",
    "max_team_size",
    "early_gallery",
    "blind_judging",
    "allow_comments",
    "max_prizes_per_team",
]
ROUND_SETTINGS = [
    "name",
    "mode",
    "spans_tracks",
    "reviews_per_project",
    "places",
    "method",
    "duplicates",
    "focus_budget",
    "focus_by_itself",
    "practice_entry",
]


def clone_event(access: Access, *, slug: str, name: str, submissions_close: datetime) -> Event:
    """A draft with the same set-up, its dates moved along, and nobody in it but its maker."""
    access.require(Permission.MANAGE)
    source, user = access.event, access.user
    check_year("submissions_close", submissions_close)
    # Within one zone Python counts by the wall clock, so noon stays noon across summer time.
    zone = source.zone
    shift = submissions_close.astimezone(zone) - source.submissions_close.astimezone(zone)

    def moved(moment: datetime | None) -> datetime | None:
        return moment and moment.astimezone(zone) + shift

    event = Event(
        slug=slug,
        name=name,
        submissions_open=moved(source.submissions_open),
        submissions_close=submissions_close,
        is_demo=bool(user and user.is_demo),
        **{setting: getattr(source, setting) for setting in SETTINGS},
    )
    with open_log(event.chain, actor=user.actor if user else access.actor) as log:
        save_new_event(event)
        tracks = {track.pk: _copy(track, event=event) for track in source.tracks.all()}
        for prize in source.prizes.all():
            _copy(prize, event=event, track=prize.track_id and tracks[prize.track_id])
        for question in source.questions.all():
            _copy(question, event=event)
        first = source.rounds.earliest("pk")
        create_first_round(
            event,
            first.rubric.criteria,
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
