"""Loads a DOGFOOD file as a new event, in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import OPERATOR, open_log
from evenhand.core.errors import Conflict
from evenhand.core.hashing import sha256
from evenhand.core.text import fold
from evenhand.portal import actions
from evenhand.portal.services.events import save_new_event
from events.models import Event, Person, Role, Track
from judging.models import Criterion, Review, Round
from judging.services.rounds import create_first_round
from judging.sheets.dogfood import HIGHEST_MARK, LOWEST_MARK, DogfoodFile
from submissions.duplicates import Entry, find_duplicates
from submissions.models import Content, Membership, Project, ProjectVersion, Ruling, Team
from submissions.models.projects import search_text


@dataclass(frozen=True)
class Imported:
    event: Event
    created: bool
    warnings: list[str] = field(default_factory=list)


def import_event(
    file: DogfoodFile,
    *,
    criteria: Sequence[Criterion] = (),
    more_content: Mapping[str, Content] | None = None,
    **settings: Any,
) -> Imported:
    """The keywords supply what the format lacks: a rubric, project texts, the event's fields."""
    event = Event(
        slug=file.event.id,
        name=file.event.name,
        submissions_close=file.event.submissions_close,
        source_hash=sha256(repr(replace(file, warnings=[]))),
        **settings,
    )
    if existing := Event.objects.filter(slug=event.slug).first():
        if existing.source_hash != event.source_hash:
            raise Conflict(
                _("Another event, or another version of this file, is already stored as %s.")
                % event.slug,
                code="event_exists",
            )
        return Imported(existing, created=False)
    with open_log(event.chain, actor=OPERATOR) as log:
        save_new_event(event)
        tracks = _by_id(
            Track, [Track(event=event, external_id=t.id, name=t.name) for t in file.tracks]
        )
        if not tracks:
            Track.objects.create(event=event, name=_("General"))
        judges = _add_judges(event, file, tracks)
        projects = _add_projects(event, file, tracks, _add_teams(event, file), more_content or {})
        copies = _merge_duplicates(event, file, projects)
        criteria = criteria or [
            Criterion(key, key.replace("_", " ").capitalize(), low=LOWEST_MARK, high=HIGHEST_MARK)
            for key in file.criteria
        ]
        _add_reviews(create_first_round(event, criteria), file, judges, projects)
        log.record(
            actions.EVENT_IMPORTED,
            projects=len(projects),
            reviews=len(file.scores),
            source=event.source_hash,
        )
    repeats = [
        _("%(copy)s repeats %(first)s (same team and title). Both are kept, and ranked as one.")
        % {"copy": copy, "first": first}
        for copy, first in copies.items()
    ]
    return Imported(event, created=True, warnings=[*file.warnings, *repeats])


def _by_id(model: Any, rows: list[Any]) -> dict[str, Any]:
    return {row.external_id: row for row in model.objects.bulk_create(rows)}


def _add_judges(event: Event, file: DogfoodFile, tracks: Mapping[str, Track]) -> dict[str, Person]:
    judges = _by_id(
        Person,
        [
            Person(event=event, external_id=j.id, role=Role.JUDGE, name=j.name, email=j.email)
            for j in file.judges
        ],
    )
    Coverage = Person.tracks.through
    Coverage.objects.bulk_create(
        Coverage(person=judges[judge.id], track=tracks[track])
        for judge in file.judges
        for track in judge.tracks
    )
    return judges


def _add_teams(event: Event, file: DogfoodFile) -> dict[str, Team]:
    teams = _by_id(Team, [Team(event=event, external_id=t.id, name=t.name) for t in file.teams])
    emails = dict.fromkeys(email for team in file.teams for email in team.members)
    people = {email: Person(event=event, role=Role.PARTICIPANT, email=email) for email in emails}
    Person.objects.bulk_create(people.values())
    Membership.objects.bulk_create(
        Membership(team_id=teams[team.id].pk, person_id=people[email].pk, imported=True)
        for team in file.teams
        for email in team.members
    )
    return teams


def _add_projects(
    event: Event,
    file: DogfoodFile,
    tracks: Mapping[str, Track],
    teams: Mapping[str, Team],
    more_content: Mapping[str, Content],
) -> dict[str, Project]:
    projects, versions = {}, {}
    for entry in file.projects:
        content = {name: getattr(entry, name) for name in ("title", "summary", "track", "repo_url")}
        content |= more_content.get(entry.id, {})
        versions[entry.id] = ProjectVersion.of(
            content, event=event, number=1, at=entry.submitted_at
        )
        projects[entry.id] = Project(
            event_id=event.pk,
            external_id=entry.id,
            team_id=teams[entry.team].pk,
            track_id=tracks[entry.track].pk,
            submitted_at=entry.submitted_at,
            search_text=search_text(versions[entry.id]),
            search_team=fold(teams[entry.team].name),
        )
    Project.objects.bulk_create(projects.values())
    for key, version in versions.items():
        version.project_id = projects[key].pk
    ProjectVersion.objects.bulk_create(versions.values())
    only_version = ProjectVersion.objects.filter(project=OuterRef("pk")).values("pk")
    event.projects.update(version=Subquery(only_version))
    for key, version in versions.items():
        projects[key].version_id = version.pk
    return projects


def _merge_duplicates(
    event: Event, file: DogfoodFile, projects: Mapping[str, Project]
) -> dict[str, str]:
    copies = find_duplicates(
        Entry(p.id, p.team, p.title, p.repo_url, p.submitted_at) for p in file.projects
    )
    reason = _("The same team sent in the same title twice.")
    Ruling.objects.bulk_create(
        Ruling(
            event=event,
            kind=Ruling.Kind.MERGE,
            project=projects[copy],
            other=projects[first],
            reason=reason,
        )
        for copy, first in copies.items()
    )
    original = Ruling.objects.filter(project=OuterRef("pk")).values("other")
    event.projects.filter(rulings__isnull=False).update(duplicate_of=Subquery(original))
    return copies


def _add_reviews(
    round: Round, file: DogfoodFile, judges: Mapping[str, Person], projects: Mapping[str, Project]
) -> None:
    now = timezone.now()
    Review.objects.bulk_create(
        Review(
            round_id=round.pk,
            judge_id=judges[score.judge].pk,
            project_id=projects[score.project].pk,
            project_version_id=projects[score.project].version_id,
            rubric_id=round.rubric_id,
            marks=score.criteria,
            comment=score.comment,
            state=Review.State.SUBMITTED if complete else Review.State.DRAFT,
            submitted_at=now if complete else None,
        )
        for score in file.scores
        for complete in [round.rubric.is_met_by(score.criteria)]
    )
