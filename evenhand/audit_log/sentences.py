"""Turns audit entries, which hold only ids, into sentences with today's names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, tzinfo
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _

from audit.actions import ACTIONS
from audit.models import Entry
from audit.services import OPERATOR, SPONSOR, SYSTEM, VISITOR
from evenhand.core.hashing import canonical_json
from evenhand.core.tabular.writer import csv_response
from events.models import Event, User

Names = dict[str, dict[str, str]]
BATCH_SIZE = 2000
TIMES = {"until", "old", "new", "starts_at", "ends_at"}  # Stored in UTC.


def describe(entries: Sequence[Entry], event: Event | None) -> dict[int, str]:
    """Return a sentence for each entry of one chain, by primary key."""
    ids: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        for kind, value in _references(entry):
            ids[kind].add(value)
    names = _names_in_event(event, ids) if event else _names_on_site(ids)
    return {entry.pk: _sentence(entry, names, event.zone if event else UTC) for entry in entries}


def log_csv(entries: QuerySet[Entry], event: Event | None) -> StreamingHttpResponse:
    """Return the log as CSV, with every hashed value as it was hashed, so it can be checked."""
    header = ["number", "at", "sentence", "actor", "action", "data", "chain", "previous", "hash"]
    rows = (
        [
            *(entry.number, entry.at.astimezone(UTC).isoformat(timespec="microseconds"), sentence),
            *(entry.actor, entry.action, canonical_json(entry.data)),
            *(entry.chain_id, entry.previous, entry.hash),
        ]
        for entry, sentence in _described(entries, event)
    )
    return csv_response(f"{event.slug if event else 'site'}-audit.csv", header, rows)


def _described(entries: QuerySet[Entry], event: Event | None) -> Iterator[tuple[Entry, str]]:
    last = 0
    while batch := list(entries.filter(number__gt=last).order_by("number")[:BATCH_SIZE]):
        yield from zip(batch, describe(batch, event).values(), strict=True)
        last = batch[-1].number


def _references(entry: Entry) -> Iterator[tuple[str, str]]:
    kind, _colon, value = entry.actor.partition(":")
    yield ("account" if kind == "user" else kind), value
    yield from ((kind, value) for kind, value in entry.data.items() if isinstance(value, str))
    yield from (("project", id) for id in entry.data.get("chosen", ()))


def _names_in_event(event: Event, ids: dict[str, set[str]]) -> Names:
    tables: dict[str, Any] = {
        "person": event.people,
        "track": event.tracks,
        "prize": event.prizes,
        "sponsor": event.sponsors,
        "question": event.questions,
        "team": event.teams,
        "round": event.rounds,
        "project": event.projects.select_related("version"),
        "loser": event.projects.select_related("version"),
    }
    names = {
        kind: {row.external_id: str(row) for row in rows.filter(external_id__in=ids[kind])}
        for kind, rows in tables.items()
        if ids[kind]
    }
    # Organizers may know who their own people and the site's admins are, but not passers-by.
    users = User.objects.filter(uid__in=ids["account"])
    members = event.people.filter(user__in=users).select_related("user")
    admins = users.filter(is_superuser=True)
    names["account"] = (
        {uid: _("An account outside this event (%s)") % uid[:8] for uid in ids["account"]}
        | {str(admin.uid): _("Site admin %s") % admin for admin in admins}
        | {str(person.user.uid): str(person) for person in members if person.user}
    )
    return names


def _names_on_site(ids: dict[str, set[str]]) -> Names:
    users = User.objects.filter(uid__in=ids["account"])
    return {"account": {str(user.uid): user.email for user in users}}


def _sentence(entry: Entry, names: Names, zone: tzinfo) -> str:
    def name(kind: str, value: Any) -> str:
        if kind in names:
            return names[kind].get(value) or _("%s (since removed)") % value
        if kind == "chosen":
            sums = {id: f" ({amount})" for id, amount in entry.data.get("amounts", {}).items()}
            return ", ".join(name("project", id) + sums.get(id, "") for id in value) or _("nobody")
        if kind in TIMES:
            moment = datetime.fromisoformat(value.replace(" UTC", "Z"))
            return moment.astimezone(zone).strftime("%Y-%m-%d %H:%M:%S %Z")
        if isinstance(value, dict):
            return _listed(f"{key} {inner}" for key, inner in sorted(value.items()))
        return _listed(value) if isinstance(value, list) else str(value)

    nameless = {
        OPERATOR: _("The operator"),
        SYSTEM: _("Evenhand"),
        VISITOR: _("A visitor"),
        SPONSOR: _("A sponsor"),
    }
    actor = nameless.get(entry.actor) or name(*next(_references(entry)))
    facts = {kind: name(kind, value) for kind, value in entry.data.items()}
    sentence = f"{actor} {str(ACTIONS[entry.action].sentence).format_map(facts)}"
    return f"{sentence}: “{entry.note.text}”" if hasattr(entry, "note") else f"{sentence}."


def _listed(words: Iterable[str]) -> str:
    return ", ".join(word.replace("_", " ") for word in words)
