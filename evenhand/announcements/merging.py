"""Fills an announcement's merge fields in for each reader."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from evenhand.announcements.models import Announcement, Group
from evenhand.core.errors import Invalid
from evenhand.core.routes import absolute_url
from events.models import Person
from submissions.models import Membership, Status

FIELD = re.compile(r"\{\s*(\w+)\s*\}")
FOR_ALL, FOR_TEAMS = ("name", "event", "results"), ("team", "project", "table")


class Message(NamedTuple):
    """An announcement as one person reads it."""

    id: str
    subject: str
    body: str
    created_at: datetime
    is_outdated: bool = False  # The reader no longer has the outcome that it tells of.


def fields_for(audience: str) -> list[str]:
    to_teams = audience not in (Group.EVERYONE, Group.JUDGES)
    return [*FOR_ALL, *FOR_TEAMS * to_teams, *["prize"] * (audience == Group.WINNERS)]


def check_fields(announcement: Announcement) -> None:
    known = fields_for(announcement.audience)
    for part in ("subject", "body"):
        for name in FIELD.findall(getattr(announcement, part)):
            if name.lower() not in known:
                message = _("{field} cannot be filled in for these people. You can use {known}.")
                fields = ", ".join(f"{{{name}}}" for name in known)
                raise Invalid({part: [message.format(field=f"{{{name}}}", known=fields)]})


def merge(
    announcement: Announcement, people: Sequence[Person], prizes: Mapping[int, str]
) -> list[Message]:
    """Return each person's message. `prizes` are the addressed teams', by key."""
    event, texts = announcement.event, (announcement.subject, announcement.body)
    common = {"event": event.name, "results": absolute_url("results", event.slug)}
    named = {name.lower() for text in texts for name in FIELD.findall(text)}
    of_teams = _team_values(people, prizes) if named - set(FOR_ALL) else {}
    messages = []
    for person in people:
        values = common | {"name": person.name} | of_teams.get(person.pk, {})
        subject, body = (_fill(text, values) for text in texts)
        messages.append(Message(announcement.external_id, subject, body, announcement.created_at))
    return messages


def _fill(text: str, values: Mapping[str, str]) -> str:
    return FIELD.sub(lambda field: values.get(field[1].lower()) or "–", text)


def _team_values(people: Iterable[Person], prizes: Mapping[int, str]) -> dict[int, dict[str, str]]:
    """Return each person's team fields. An imported person can have several teams and entries."""
    found: dict[int, list[tuple[str, ...]]] = defaultdict(list)
    entry = ("status", "version__title", "table__zone", "table__label")
    rows = Membership.objects.filter(person__in=people).values_list(
        "person", "team", "team__name", *(f"team__projects__{column}" for column in entry)
    )
    still_in = {team for _person, team, _name, status, *_rest in rows if status == Status.SUBMITTED}
    for person, team, name, status, title, zone, label in rows:
        if not prizes or team in prizes:
            table = f"{zone or ''} {label or ''}".strip()
            # A team that has left the event still reads of the entry that it had.
            is_named = status == Status.SUBMITTED or team not in still_in
            entered = (title, table) if is_named else ("", "")
            found[person].append((name, *entered, prizes.get(team, "")))
    return {
        person: {
            field: ", ".join(filter(None, dict.fromkeys(values)))
            for field, *values in zip((*FOR_TEAMS, "prize"), *teams, strict=True)
        }
        for person, teams in found.items()
    }
