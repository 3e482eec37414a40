"""The DOGFOOD event file: one JSON object with an event, its people, projects and scores.

An imported event stores a hash of DogfoodFile's repr. So that it still recognises its file, these
dataclasses keep their names, their fields and the types of their values.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, ValidationInfo

from evenhand.core.errors import BadFile
from evenhand.core.models import max_length
from evenhand.core.tabular.reader import check_size, quoted
from events.models import Person
from judging.scoresheets.dogfood_values import (
    REPEATED,
    CriterionKey,
    DateTime,
    Email,
    Id,
    Mark,
    Url,
    describe_error,
    text,
)
from judging.services.reviews import MAX_COMMENT
from judging.services.rubrics import MAX_CRITERIA
from submissions.fields import INPUT_FIELDS

MAX_NAME = max_length(Person, "name")  # Events, tracks, prizes and teams have the same limit.
MAX_TITLE, MAX_SUMMARY = INPUT_FIELDS["title"].max_length, INPUT_FIELDS["summary"].max_length
MAX_DEPTH = 20


def _unique(value: str, info: ValidationInfo["_Reader"]) -> str:
    place = f"{info.context.place}.{info.field_name}"
    if (first := info.context.first_place(place, info.field_name, value)) != place:
        raise ValueError(_("{value} repeats {place}").format(value=quoted(value), place=first))
    return value


def _refers_to(section: str) -> AfterValidator:
    def known(value: str, info: ValidationInfo["_Reader"]) -> str:
        if (section, "id", value) not in info.context.places:
            problem = _("{value} is not in {section}")
            raise ValueError(problem.format(value=quoted(value), section=section))
        return value

    return AfterValidator(known)


def _team_member(email: str, info: ValidationInfo["_Reader"]) -> str:
    info.context.team_of[email] = info.data.get("id", "")
    return email


def _in_no_team(email: str, info: ValidationInfo["_Reader"]) -> str:
    if email in info.context.team_of:
        problem = _("{email} is also a member of team {team}, and a person has one role")
        raise ValueError(problem.format(email=quoted(email), team=info.context.team_of[email]))
    return email


def _scored_once(project: str, info: ValidationInfo["_Reader"]) -> str:
    reader, judge = info.context, info.data.get("judge")
    if judge and (first := reader.first_place(reader.place, judge, project)) != reader.place:
        problem = _("{judge} already scored {project} at {place}")
        problem = problem.format(judge=judge, project=project, place=first)
        reader.problems.append(f"{reader.place}: {problem}")
    return project


Name = Annotated[str, text(MAX_NAME)]
UniqueId = Annotated[Id, AfterValidator(_unique)]
TrackId = Annotated[Id, _refers_to("tracks")]
DISTINCT = AfterValidator(lambda values: tuple(dict.fromkeys(values)))


@dataclass(frozen=True, slots=True)
class Event:
    id: Id
    name: Name
    submissions_close: DateTime


@dataclass(frozen=True, slots=True)
class Track:
    id: UniqueId
    name: Name


@dataclass(frozen=True, slots=True)
class Judge:
    id: UniqueId
    name: Name
    email: Annotated[Email, AfterValidator(_unique), AfterValidator(_in_no_team)]
    tracks: Annotated[tuple[TrackId, ...], DISTINCT] = ()


@dataclass(frozen=True, slots=True)
class Team:
    id: UniqueId
    name: Name
    members: Annotated[tuple[Annotated[Email, AfterValidator(_team_member)], ...], DISTINCT] = ()


@dataclass(frozen=True, slots=True)
class Project:
    id: UniqueId
    team: Annotated[Id, _refers_to("teams")]
    track: TrackId
    title: Annotated[str, text(MAX_TITLE)]
    summary: Annotated[str, text(MAX_SUMMARY, required=False), Field(default="")]
    repo_url: Annotated[Url, Field(default="")]
    submitted_at: DateTime


@dataclass(frozen=True, slots=True)
class Score:
    judge: Annotated[Id, _refers_to("judges")]
    project: Annotated[Id, _refers_to("projects"), AfterValidator(_scored_once)]
    criteria: dict[CriterionKey, Mark]
    comment: Annotated[str, text(MAX_COMMENT, required=False)] = ""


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


# Each is checked against those before it.
SECTIONS = {"tracks": Track, "teams": Team, "judges": Judge, "projects": Project, "scores": Score}
_adapter = cache(TypeAdapter)


class _Reader:
    """A validator of a file's rows, which holds what later rows are checked against."""

    def __init__(self) -> None:
        self.section = self.place = ""
        self.problems: list[str] = []
        self.places: dict[tuple[str | None, ...], str] = {}
        self.team_of: dict[str, str] = {}

    def read(self, value: Any, hint: Any, place: str = "") -> Any:
        """Return the validated value, or note its problems and return None."""
        self.place = place
        try:
            return _adapter(hint).validate_python(value, context=self)
        except ValidationError as error:
            self.problems += [describe_error(place, e) for e in error.errors(include_url=False)]

    def read_section(self, document: dict[str, Any], name: str) -> list[Any]:
        self.section, rows = name, self.read(document.get(name, []), list, name) or []
        return [self.read(row, SECTIONS[name], f"{name}[{n}]") for n, row in enumerate(rows)]

    def first_place(self, place: str, *key: str | None) -> str:
        return self.places.setdefault((self.section, *key), place)


def read_dogfood(data: bytes) -> DogfoodFile:
    """Return the file's content, or raise BadFile with every problem and its place."""
    reader = _Reader()
    if (document := reader.read(_parse(data), dict)) is None:
        raise BadFile(reader.problems)
    event = reader.read(document.get("event"), Event, "event")
    rows = {name: reader.read_section(document, name) for name in SECTIONS}
    criteria = list(dict.fromkeys(key for s in rows["scores"] if s for key in s.criteria))
    if len(criteria) > MAX_CRITERIA:
        problem = _("scores: {count} criteria is over the limit of {limit}")
        reader.problems.append(problem.format(count=len(criteria), limit=MAX_CRITERIA))
    if reader.problems:
        raise BadFile(reader.problems)
    # Every list is optional, so a misspelt one would otherwise vanish without a word.
    ignored = _("{name} is not part of the format and was ignored")
    warnings = [ignored.format(name=quoted(n)) for n in document if n not in ("event", *SECTIONS)]
    warnings += _unfinished_scores(rows["scores"], criteria)
    return DogfoodFile(event, **rows, criteria=criteria, warnings=warnings)


def _parse(data: bytes) -> Any:
    check_size(data)
    too_deep = BadFile([_("The file nests deeper than {limit} levels.").format(limit=MAX_DEPTH)])
    try:
        document = json.loads(data, object_pairs_hook=_object)
    except RecursionError:
        raise too_deep from None
    except UnicodeDecodeError as error:
        problem = _("Byte {place} is not UTF-8, which JSON must be. Save the file as UTF-8.")
        raise BadFile([problem.format(place=error.start)]) from None
    except ValueError as error:
        raise BadFile([_("The file is not JSON: {why}.").format(why=error)]) from None
    level = [document] if isinstance(document, dict | list) else []
    for _depth in range(MAX_DEPTH):
        children = (x for v in level for x in (v.values() if isinstance(v, dict) else v))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise too_deep
    return document


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return a JSON object with its repeated keys marked. A null counts as absent."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        members[key] = REPEATED if key in members else value
    return {key: value for key, value in members.items() if value is not None}


def _unfinished_scores(scores: list[Score], criteria: list[str]) -> Iterator[str]:
    warning = _(
        "scores[{index}]: {score.judge} gave {score.project} no mark for {missing}, "
        "so the review is unfinished and does not count"
    )
    for index, score in enumerate(scores):
        if missing := [key for key in criteria if key not in score.criteria]:
            yield warning.format(index=index, score=score, missing=", ".join(missing))
