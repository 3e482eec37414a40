"""Export of an event as a DOGFOOD file, which has room for one rubric round and little else."""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from evenhand.core.snapshot import snapshot
from events.access import Access, Permission
from events.models import Event, Person, Role
from judging.models import Round
from judging.modes import mode_of
from judging.scoresheets import dogfood
from judging.scoresheets.dogfood_values import HIGHEST_MARK, LOWEST_MARK
from judging.selectors import rounds
from submissions.models import Membership

# The format wants an address for everybody. Mail to this domain goes nowhere (RFC 2606).
NO_ADDRESS = "{}@no-address.invalid"


def export_dogfood(access: Access, *, round_id: str) -> bytes:
    """Return a DOGFOOD file of the round's standing entries and the reviews that count."""
    access.require(Permission.MANAGE)
    event = access.event
    with snapshot():
        round = rounds.round(access, round_id)
        if reason := why_not_exportable(round):
            raise Conflict(reason, code="not_expressible")
        document = {
            "event": dogfood.Event(event.slug, event.name, event.submissions_close),
            "tracks": [dogfood.Track(*t) for t in event.tracks.values_list("external_id", "name")],
            "judges": list(_judges(event)),
            "teams": list(_teams(event)),
            "projects": list(_projects(round)),
            "scores": list(_scores(round)),
        }
    return f"{json.dumps(document, ensure_ascii=False, default=_to_json)}\n".encode()


def why_not_exportable(round: Round) -> str | None:
    if not mode_of(round).has_reviews:
        return _("A DOGFOOD file has no place for a pairwise round's comparisons.")
    if any(c.ends != (LOWEST_MARK, HIGHEST_MARK) for c in round.rubric.counted):
        return _("A DOGFOOD file holds only marks from 1 to 5, and this round has others.")
    if any(criterion.lower_is_better for criterion in round.rubric.counted):
        return _("In a DOGFOOD file the highest mark is the best, and in this round it is not.")
    return None


def export_warnings(round: Round) -> list[str]:
    """Return warnings of what would make a reader of the file rank it differently."""
    if len({criterion.weight for criterion in round.rubric.counted}) > 1:
        return [_("The file has no place for this round's weights, so all criteria count alike.")]
    return []


def _to_json(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return {name: getattr(value, name) for name in value.__slots__}


def _email(external_id: str, email: str) -> str:
    return email or NO_ADDRESS.format(external_id.lower())


def _judges(event: Event) -> Iterable[dogfood.Judge]:
    tracks = defaultdict(list)
    covered = Person.tracks.through.objects.filter(person__event=event).order_by("pk")
    for person, track in covered.values_list("person", "track__external_id"):
        tracks[person].append(track)
    judges = event.people.filter(role=Role.JUDGE).order_by("pk")
    for pk, key, name, email in judges.values_list("pk", "external_id", "name", "email"):
        yield dogfood.Judge(key, name or email[:200] or key, _email(key, email), tuple(tracks[pk]))


def _teams(event: Event) -> Iterable[dogfood.Team]:
    members = defaultdict(list)
    places = Membership.objects.filter(team__event=event)
    for team, key, email in places.values_list("team", "person__external_id", "person__email"):
        members[team].append(_email(key, email))
    for pk, key, name in event.teams.order_by("pk").values_list("pk", "external_id", "name"):
        yield dogfood.Team(key, name, tuple(members[pk]))


def _projects(round: Round) -> Iterable[dogfood.Project]:
    columns = ["external_id", "team__external_id", "track__external_id", "version__title"]
    columns += ["version__summary", "version__details", "submitted_at"]
    for key, team, track, title, summary, details, at in (
        round.projects().order_by("pk").values_list(*columns)
    ):
        yield dogfood.Project(key, team, track, title, summary, details.get("repo_url", ""), at)


def _scores(round: Round) -> Iterable[dogfood.Score]:
    keys = [criterion.key for criterion in round.rubric.counted]
    counted = round.reviews.submitted().not_excluded().filter(project__in=round.projects())
    for judge, project, marks, comment in counted.order_by("pk").values_list(
        "judge__external_id", "project__external_id", "marks", "comment"
    ):
        given = {key: marks[key] for key in keys if key in marks}
        if any(mark % 1 for mark in given.values()):
            message = _("A DOGFOOD file holds only whole marks, and %s has others.") % project
            raise Conflict(message, code="not_expressible")
        yield dogfood.Score(judge, project, given, comment)
