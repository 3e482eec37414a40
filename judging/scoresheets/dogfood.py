"""The DOGFOOD event file: one JSON object with an event, its people, projects and scores."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.reader import quoted
from judging.scoresheets.json_fields import Field, parse

LOWEST_MARK, HIGHEST_MARK = 1, 5
MAX_NAME = 200
MAX_SUMMARY = 1_000
MAX_COMMENT = 10_000
MAX_CRITERION_KEY = 64
MAX_CRITERIA = 50


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    name: str
    submissions_close: datetime


@dataclass(frozen=True, slots=True)
class Track:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Judge:
    id: str
    name: str
    email: str
    tracks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Team:
    id: str
    name: str
    members: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    team: str
    track: str
    title: str
    summary: str
    repo_url: str
    submitted_at: datetime


@dataclass(frozen=True, slots=True)
class Score:
    judge: str
    project: str
    criteria: dict[str, int]
    comment: str


@dataclass(frozen=True, slots=True)
class DogfoodFile:
    event: Event
    tracks: list[Track]
    judges: list[Judge]
    teams: list[Team]
    projects: list[Project]
    scores: list[Score]
    criteria: list[str]
    warnings: list[str]


def read_dogfood(data: bytes) -> DogfoodFile:
    """Raises BadFile with every problem and its place."""
    top = parse(data).record()
    event = _event(top["event"].record())
    tracks = [Track(key, row["name"].text(MAX_NAME)) for key, row in _identified(top["tracks"])]
    track_ids = {track.id for track in tracks}
    teams = [_team(key, row) for key, row in _identified(top["teams"])]
    judges = list(_judges(top["judges"], track_ids, teams))
    projects = list(_projects(top["projects"], {team.id for team in teams}, track_ids))
    scores = list(
        _scores(top["scores"], {judge.id for judge in judges}, {entry.id for entry in projects})
    )
    criteria = list(dict.fromkeys(key for score in scores for key in score.criteria))
    if len(criteria) > MAX_CRITERIA:
        top["scores"].refuse(
            _("{count} criteria is over the limit of {limit}").format(
                count=len(criteria), limit=MAX_CRITERIA
            )
        )
    if top.problems:
        raise BadFile(top.problems)
    warnings = [*_ignored_sections(top), *_unfinished(scores, criteria)]
    return DogfoodFile(event, tracks, judges, teams, projects, scores, criteria, warnings)


def _event(row: Field) -> Event:
    return Event(row["id"].id(), row["name"].text(MAX_NAME), row["submissions_close"].moment())


def _team(key: str, row: Field) -> Team:
    members = dict.fromkeys(member.email() for member in row["members"].each())
    return Team(key, row["name"].text(MAX_NAME), tuple(members))


def _judges(rows: Field, tracks: Collection[str], teams: list[Team]) -> Iterator[Judge]:
    team_of = {member: team.id for team in teams for member in team.members if member}
    addresses: dict[str, str] = {}
    for key, row in _identified(rows):
        name, email = row["name"].text(MAX_NAME), row["email"].email()
        _claim(email, row["email"], addresses)
        if email in team_of:
            row["email"].refuse(
                _("{email} is also a member of team {team}, and a person has one role").format(
                    email=quoted(email), team=team_of[email]
                )
            )
        covered = dict.fromkeys(_reference(t, tracks, "tracks") for t in row["tracks"].each())
        yield Judge(key, name, email, tuple(covered))


def _projects(rows: Field, teams: Collection[str], tracks: Collection[str]) -> Iterator[Project]:
    for key, row in _identified(rows):
        yield Project(
            id=key,
            team=_reference(row["team"], teams, "teams"),
            track=_reference(row["track"], tracks, "tracks"),
            title=row["title"].text(MAX_NAME),
            summary=row["summary"].text(MAX_SUMMARY, required=False),
            repo_url=row["repo_url"].url(),
            submitted_at=row["submitted_at"].moment(),
        )


def _scores(rows: Field, judges: Collection[str], projects: Collection[str]) -> Iterator[Score]:
    places: dict[tuple[str, str], str] = {}
    sound_keys: set[str] = set()
    for row in rows.each():
        judge = _reference(row.record()["judge"], judges, "judges")
        project = _reference(row["project"], projects, "projects")
        first = places.setdefault((judge, project), row.place)
        if judge and project and first != row.place:
            row.refuse(
                _("{judge} already scored {project} at {place}").format(
                    judge=judge, project=project, place=first
                )
            )
        comment = row["comment"].text(MAX_COMMENT, required=False)
        yield Score(judge, project, _marks(row["criteria"], sound_keys), comment)


def _marks(criteria: Field, sound_keys: set[str]) -> dict[str, int]:
    marks = {}
    for key in criteria.names():
        if key not in sound_keys:
            name = Field(key, f"{criteria.place}[{quoted(key)}]", criteria.problems)
            if not (trimmed := name.text(MAX_CRITERION_KEY)):
                continue
            if trimmed != key:
                name.refuse(_("starts or ends with a space"))
                continue
            sound_keys.add(key)
        if (mark := criteria[key]).value is not None:
            marks[key] = mark.whole_number(LOWEST_MARK, HIGHEST_MARK)
    return marks


def _identified(rows: Field) -> Iterator[tuple[str, Field]]:
    """The objects of a list, each with its id, which no other may share."""
    places: dict[str, str] = {}
    for row in rows.each():
        key = row.record()["id"].id()
        _claim(key, row["id"], places)
        yield key, row


def _claim(value: str, field: Field, places: dict[str, str]) -> None:
    if value and (first := places.setdefault(value, field.place)) != field.place:
        field.refuse(_("{value} repeats {place}").format(value=quoted(value), place=first))


def _reference(field: Field, known: Collection[str], section: str) -> str:
    key = field.id()
    if key and key not in known:
        field.refuse(_("{value} is not in {section}").format(value=quoted(key), section=section))
    return key


def _ignored_sections(top: Field) -> Iterator[str]:
    """Every list is optional, so a misspelt one would otherwise vanish without a word."""
    for name in top.value:
        if name not in ("event", "tracks", "judges", "teams", "projects", "scores"):
            yield _("{name} is not part of the format and was ignored").format(name=quoted(name))


def _unfinished(scores: list[Score], criteria: list[str]) -> Iterator[str]:
    for index, score in enumerate(scores):
        if missing := [key for key in criteria if key not in score.criteria]:
            yield _(
                "scores[{index}]: {judge} gave {project} no mark for {missing}, "
                "so the review is unfinished and does not count"
            ).format(
                index=index, judge=score.judge, project=score.project, missing=", ".join(missing)
            )
