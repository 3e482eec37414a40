"""Inviting a list of judges, and reminding those who have work left."""

import re
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from audit.services import count_hit
from evenhand.core.errors import BadFile, Conflict, Invalid
from evenhand.core.tables import Row, quoted, read_table
from evenhand.core.text import fold
from events.access import Access, May
from events.invitations import invitation_url
from events.mail import can_mail, send_template
from events.models import Role
from events.services.people import add_person, update_person
from judging import actions
from judging.selectors.dashboard import judges_progress
from judging.services.rounds import changing
from judging.workload import Workload

MAX_JUDGES, MAX_FILE_BYTES = 5000, 2 * 2**20
# Each heading belongs to the first of these that it matches.
HEADINGS = {
    "email": r".*\be? ?mail\b.*|address",
    "tracks": r".*\b(tracks?|categor(y|ies))\b.*",
    "capacity": r".*\b(capacity|max|maximum|limit)\b.*",
    "first name": r"(first|given) ?name",
    "last name": r"(last|family) ?name|surname",
    "name": r"(full |judge |judge s )?name|judge",
}


def import_judges(access: Access, *, data: bytes) -> dict[str, Any]:
    """Add or update a judge for each row of a CSV or XLSX file, all or none."""
    access.require_writable(May.MANAGE)
    if len(data) > MAX_FILE_BYTES:
        raise BadFile([_("The file is larger than 2 MB.")])
    rows, ignored = _records(read_table(data))
    problems, counts = [], {"added": 0, "updated": 0}
    if len(rows) > MAX_JUDGES:
        raise BadFile([_("The file has more than %d judges.") % MAX_JUDGES])
    with access.writing(May.MANAGE):
        tracks = {
            fold(n): t.external_id
            for t in access.event.tracks.all()
            for n in (t.name, t.external_id)
        }
        known = dict(
            access.event.people.filter(role=Role.JUDGE).values_list("email", "external_id")
        )
        first_rows: dict[str, int] = {}
        for number, cells in rows:
            try:
                values = _values(cells, tracks)
                if (first := first_rows.setdefault(values["email"], number)) != number:
                    raise Invalid({"email": [_("Row %d has this address too.") % first]})
                if person_id := known.get(values["email"]):
                    update_person(access, person_id=person_id, changes=values)
                else:
                    add_person(
                        access, role=Role.JUDGE, **{"tracks": set(tracks.values()), **values}
                    )
                counts["updated" if person_id else "added"] += 1
            except Invalid as refusal:
                problems.append(_("Row %(row)d: %(text)s") % {"row": number, "text": refusal})
        if problems:
            raise BadFile(problems)
    return {**counts, "ignored_columns": ignored}


def remind_judges(access: Access, *, round_id: str) -> int:
    """Mail each judge who has reviews left, at most once an hour. Returns how many were mailed."""
    with changing(access, round_id) as (log, round):
        if not can_mail(access.event):
            message = _("No mail can be sent from here. Copy the addresses below instead.")
            raise Conflict(message, code="no_mail_server")
        subject = _("%s: you have reviews left") % access.event
        queue_url, sent = settings.BASE_URL + reverse("queue", args=[access.event.slug]), 0
        for row in judges_progress(access, Workload(round)):
            judge = row.judge
            if row.left and judge.email and count_hit(f"reminder:{judge.pk}", seconds=3600) == 1:
                context = {
                    "left": row.left,
                    "round": round,
                    "url": invitation_url(judge) or queue_url,
                }
                sent += send_template(judge.email, subject, "mail/reminder.txt", **context)
        if sent:
            log.record(actions.REMINDED, round=round_id, count=sent)
    return sent


def _records(rows: list[Row]) -> tuple[list[tuple[int, dict[str, str]]], list[str]]:
    """Each row's number and cells by meaning, and the headings that mean nothing here."""
    first = next((n for n, row in enumerate(rows) if any("@" in c for c in row.cells)), len(rows))
    headed = [n for n in range(first) if "email" in map(_meaning, rows[n].cells)]
    if not headed:
        message = _("No heading says Email. The columns are Email, Name, Tracks and Capacity.")
        raise BadFile([message])
    header, *body = rows[headed[-1] :]
    meanings = [_meaning(heading) for heading in header.cells]
    if repeated := sorted(name for name in HEADINGS if meanings.count(name) > 1):
        raise BadFile([_("More than one column could be the %s.") % name for name in repeated])
    records = [
        (row.number, {m: cell for m, cell in zip(meanings, row.cells, strict=False) if m})
        for row in body
        if row.cells != header.cells
    ]
    return records, [
        h for h, meaning in zip(header.cells, meanings, strict=True) if h and not meaning
    ]


def _meaning(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", fold(heading)))
    return next((name for name, pattern in HEADINGS.items() if re.fullmatch(pattern, words)), "")


def _values(cells: dict[str, str], tracks: dict[str, str]) -> dict[str, Any]:
    """An empty cell leaves a judge's value as it is."""
    values: dict[str, Any] = {name: cell for name, cell in cells.items() if cell}
    if parts := [values.pop(name) for name in ("first name", "last name") if name in values]:
        values.setdefault("name", " ".join(parts))
    if "email" not in values:
        raise Invalid({"email": [_("The address is missing.")]})
    values["email"] = values["email"].lower()
    if capacity := values.get("capacity"):
        if not (whole := re.fullmatch(r"(\d{1,4})([.,]0{1,2})?", capacity)):
            raise Invalid(
                {"capacity": [_("%s is not a whole number of reviews.") % quoted(capacity)]}
            )
        values["capacity"] = int(whole[1])
    if listed := values.get("tracks"):
        # A track's name may itself hold a comma.
        parts = [part for part in re.split(r"[;|\n]", listed) if part.strip()]
        names = [n for part in parts for n in ([part] if fold(part) in tracks else part.split(","))]
        if unknown := [quoted(name.strip()) for name in names if fold(name) not in tracks]:
            raise Invalid({"tracks": [_("This event has no track %s.") % name for name in unknown]})
        values["tracks"] = {tracks[fold(name)] for name in names}
    return values
