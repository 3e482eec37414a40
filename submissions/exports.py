"""Registrations, teams and entries as spreadsheet rows."""

from collections import defaultdict
from decimal import Decimal

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.urls import reverse

from evenhand.core.tabular.writer import CsvResponse, csv_response
from events.access import Access, Permission
from events.models import Consent
from events.selectors import people
from events.signed_links import link_builder
from submissions.fields import INPUT_FIELDS, LINK_FIELDS
from submissions.models import Membership, Project, Question
from submissions.selectors.teams import teams

CHUNK_SIZE = 1000
PROJECT_COLUMNS = [*(name for name in INPUT_FIELDS if name not in LINK_FIELDS), *LINK_FIELDS]


def registrations_csv(access: Access) -> CsvResponse:
    """Everybody in the event, with the invitation links of those who have not joined."""
    everybody, link, no_links = people(access), link_builder("invitation"), access.by_read_token
    teams_of = defaultdict(list)
    memberships = Membership.objects.filter(team__event=access.event)
    names_of = defaultdict(list)
    for person, team, name in memberships.values_list("person", "team__external_id", "team__name"):
        teams_of[person].append(team)
        names_of[person].append(name)
    stored = everybody.values_list(
        "pk", "user", "invitation_number", "external_id", "role", "name", "email"
    )
    rows = (
        [
            key,
            *cells,
            _cell(teams_of[pk]),
            "" if user or no_links else link(pk, number, key),
            _cell(names_of[pk]),
        ]
        for pk, user, number, key, *cells in stored.iterator(CHUNK_SIZE)
    )
    header = ["id", "role", "name", "email", "team", "invitation_url", "team_name"]
    return csv_response(f"{access.event.slug}-registrations.csv", header, rows)


def consents_csv(access: Access) -> CsvResponse:
    """Every answer to a consent box, with its wording and time. `latest` marks those that hold."""
    answers = Consent.objects.filter(person__in=people(access))
    later = Consent.objects.filter(
        person=OuterRef("person"), wording=OuterRef("wording"), pk__gt=OuterRef("pk")
    )
    columns = ("person__external_id", "person__name", "person__email", "wording", "given")
    rows = (
        [*cells, at.isoformat(), is_latest]
        for *cells, at, is_latest in answers.order_by("person", "pk")
        .values_list(*columns, "answered_at", ~Exists(later))
        .iterator(CHUNK_SIZE)
    )
    header = ["person", "name", "email", "wording", "given", "answered_at", "latest"]
    return csv_response(f"{access.event.slug}-consents.csv", header, rows)


def teams_csv(access: Access) -> CsvResponse:
    """Every team, with its members' addresses and any extension."""
    stored = teams(access).prefetch_related(None)
    members = defaultdict(list)
    memberships = Membership.objects.filter(team__event=access.event)
    columns = ("team", "person__email", "person__name", "person__external_id")
    for team, *names in memberships.values_list(*columns):
        members[team].append(next(filter(None, names)))
    rows = (
        [team_id, name, _cell(members[pk]), until and until.isoformat(), reason]
        for pk, team_id, name, until, reason in stored.values_list(
            "pk", "external_id", "name", "extended_until", "extension_reason"
        ).iterator(CHUNK_SIZE)
    )
    header = ["id", "name", "members", "extended_until", "extension_reason"]
    return csv_response(f"{access.event.slug}-teams.csv", header, rows)


def entries_csv(access: Access) -> CsvResponse:
    """The latest submitted version of every entry. Drafts are the teams' own."""
    access.require(Permission.MANAGE)
    questions = list(access.event.questions.all())
    projects = access.event.projects.select_related("version", "team", "track", "duplicate_of")
    prizes = dict(access.event.prizes.values_list("external_id", "name"))
    rows = (
        [
            project.external_id,
            project.status,
            project.duplicate_of and project.duplicate_of.external_id,
            project.team.external_id,
            project.team.name,
            project.latest.number,
            project.latest.created_at.isoformat(),
            *map(_cell, map(project.latest.content.get, PROJECT_COLUMNS)),
            *(_answer_cell(question, project) for question in questions),
            project.track.name,
            _cell(
                [prizes[key] for key in project.latest.content.get("prizes", []) if key in prizes]
            ),
        ]
        for project in projects.order_by("pk").iterator(CHUNK_SIZE)
    )
    header = ["id", "status", "duplicate_of", "team", "team_name", "version", "submitted_at"]
    header += [
        *PROJECT_COLUMNS,
        *(question.name for question in questions),
        "track_name",
        "prize_names",
    ]
    return csv_response(f"{access.event.slug}-entries.csv", header, rows)


def _answer_cell(question: Question, project: Project) -> object:
    answer = question.as_worded_now(project.latest.details.get(question.key))
    if answer and question.kind == Question.Kind.FILE:
        return settings.BASE_URL + reverse("file", args=[question.event.slug, answer])
    return Decimal(answer) if answer and question.kind == Question.Kind.NUMBER else answer


def _cell(value: object) -> object:
    return "; ".join(value) if isinstance(value, list) else value
