"""The certificates that the published results call for, and what each should say."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q

from evenhand.certificates.models import Certificate
from evenhand.certificates.records import RecordData
from evenhand.results.selectors import winners
from events.access import Access
from events.models import Person
from judging.models import Comparison, Review
from submissions.models import Membership, Project, Status

Kind = Certificate.Kind


class Subject(NamedTuple):
    """The columns that say what a certificate is for. At most one stands for each subject."""

    kind: str
    person_id: int | None
    project_id: int | None = None
    prize_id: int | None = None


@dataclass(frozen=True)
class Entitlement:
    subject: Subject
    facts: RecordData
    email: str = ""


def for_projects(access: Access, batch: Sequence[int]) -> Iterator[Entitlement]:
    """Yield what the projects' members are owed, the nameless too, so that they can be counted."""
    projects = Project.objects.filter(pk__in=batch, status=Status.SUBMITTED)
    members: dict[int, list[Person]] = defaultdict(list)
    memberships = Membership.objects.filter(team__in=projects.values("team"))
    for membership in memberships.select_related("person__user"):
        members[membership.team_id].append(membership.person)
    won = defaultdict(list)
    for win in winners(access):
        won[win.project_id].append(win)
    for project, title, team, team_name, team_of_original in projects.order_by("pk").values_list(
        "pk", "version__title", "team", "team__name", "duplicate_of__team"
    ):
        holders: list[tuple[int | None, str, RecordData]] = [
            (person.pk, person.email, {"name": _name(person), "team": team_name})
            for person in members[team]
        ]
        if not any(map(_name, members[team])):
            holders.append((None, "", {"name": team_name}))
        for person, email, who in holders:
            if team_of_original != team:
                subject = Subject(Kind.PARTICIPANT, person, project)
                yield Entitlement(subject, {**who, "project": title}, email)
            for win in won[project]:
                facts = {**who, "project": win.title, "prize": win.prize_name, "shared": win.shared}
                yield Entitlement(Subject(Kind.WINNER, person, project, win.prize_id), facts, email)


def for_judges(access: Access, batch: Sequence[int]) -> Iterator[Entitlement]:
    """Yield what the judges are owed, with how many projects each judged in published rounds."""
    rounds = access.event.rounds.filter(
        Q(publications__isnull=False) | Q(tie_break_for__awards__isnull=False)
    )
    published = list(rounds.values_list("pk", flat=True))
    reviews = Review.objects.submitted().filter(judge__in=batch, round__in=published)
    comparisons = Comparison.objects.filter(judge__in=batch, round__in=published)
    seen = {
        *reviews.values_list("judge", "project"),
        *comparisons.values_list("judge", "winner"),
        *comparisons.values_list("judge", "loser"),
    }
    judged = Counter(judge for judge, _project in seen)
    for judge in Person.objects.filter(pk__in=judged).select_related("user").order_by("pk"):
        facts = {"name": _name(judge), "projects_judged": judged[judge.pk]}
        yield Entitlement(Subject(Kind.JUDGE, judge.pk), facts, judge.email)


def _name(person: Person) -> str:
    """Return a person's name, and never an address: a certificate is made to be shown around."""
    return person.name or (person.user.name if person.user else "")
