"""Registrations, teams and entries as spreadsheet rows."""

from django.http import StreamingHttpResponse

from evenhand.core.csv_out import csv_response
from events.access import Access, May
from events.invitations import invitation_url
from events.selectors import people
from submissions.content import LINKS
from submissions.selectors.teams import teams

CHUNK = 1000
ENTRY_FIELDS = ["title", "summary", "description", "track", "tags", "prizes", *LINKS]


def registrations_csv(access: Access) -> StreamingHttpResponse:
    rows = (
        [
            p.external_id,
            p.role,
            p.name,
            p.email,
            _cell([t.external_id for t in p.teams.all()]),
            invitation_url(p),
        ]
        for p in people(access).prefetch_related("teams").iterator(CHUNK)
    )
    header = ["id", "role", "name", "email", "team", "invitation_url"]
    return csv_response(f"{access.event.slug}-registrations.csv", header, rows)


def teams_csv(access: Access) -> StreamingHttpResponse:
    rows = (
        [
            team.external_id,
            team.name,
            _cell([member.person.email or str(member.person) for member in team.memberships.all()]),
            team.extended_until and team.extended_until.isoformat(),
            team.extension_reason,
        ]
        for team in teams(access).iterator(CHUNK)
    )
    header = ["id", "name", "members", "extended_until", "extension_reason"]
    return csv_response(f"{access.event.slug}-teams.csv", header, rows)


def entries_csv(access: Access) -> StreamingHttpResponse:
    """The latest submitted version of every entry. Drafts are the teams' own."""
    access.require(May.MANAGE)
    questions = list(access.event.questions.all())
    keys = [*ENTRY_FIELDS, *(question.key for question in questions)]
    projects = access.event.projects.select_related("version", "team", "duplicate_of").order_by(
        "pk"
    )
    rows = (
        [
            project.external_id,
            project.status,
            project.duplicate_of and project.duplicate_of.external_id,
            project.team.external_id,
            project.team.name,
            project.latest.number,
            project.latest.created_at.isoformat(),
            *map(_cell, map(project.latest.content.get, keys)),
        ]
        for project in projects.iterator(CHUNK)
    )
    header = ["id", "status", "duplicate_of", "team", "team_name", "version", "submitted_at"]
    header += [*ENTRY_FIELDS, *(question.name for question in questions)]
    return csv_response(f"{access.event.slug}-entries.csv", header, rows)


def _cell(value: object) -> object:
    return "; ".join(value) if isinstance(value, list) else value
