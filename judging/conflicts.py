"""Detects conflicts of interest between judges and teams."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Count, Q, Value
from django.db.models.functions import StrIndex, Substr
from django.utils.translation import gettext as _

from evenhand.core.mailboxes import mailbox
from evenhand.core.text import fold
from events.models import Event, Role
from submissions.models import Membership

# Sharing one of these says nothing about where somebody works.
MAIL_PROVIDER = re.compile(
    r"(gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|icloud|me|mac|aol|proton|protonmail|pm"
    r"|gmx|web|mail|yandex|qq|163|126|naver|zoho|fastmail|hey|tuta|tutanota|rediffmail)"
    r"(\.com?)?\.[a-z]{2,3}"
)
# A domain that more teams than this have is the host's, such as the university's.
RARE_SHARE, RARE_COUNT = 0.1, 1


@dataclass(frozen=True)
class DetectedConflict:
    judge: int
    team: int
    reason: str


def barred_teams(event: Event, among: Collection[int] | None = None) -> dict[int, set[int]]:
    """Return each judge's barred teams, by key: declared, or detected and not cleared."""
    barred = defaultdict(set)
    declared = event.conflicts.filter(cleared=False).values_list("judge", "team")
    for judge, team in [
        *declared,
        *((found.judge, found.team) for found in detect_conflicts(event, among)),
    ]:
        barred[judge].add(team)
    return barred


def detect_conflicts(event: Event, among: Collection[int] | None = None) -> list[DetectedConflict]:
    """Return the likely conflicts that no organizer has ruled on, with all teams or some."""
    teams: dict[tuple[str, str], set[int]] = defaultdict(set)
    members = Membership.objects.filter(
        Q(team__event=event) if among is None else Q(team__in=among)
    )
    for team, name, email in members.values_list("team", "person__name", "person__email"):
        for mark in _marks(name, email):
            teams[mark].add(team)
    judges = event.people.filter(role=Role.JUDGE).values_list("pk", "name", "email")
    shared = [
        (judge, mark)
        for judge, name, email in judges
        for mark in _marks(name, email)
        if mark in teams
    ]
    domains = {value for _judge, (kind, value) in shared if kind == "domain"}
    common = {("domain", domain) for domain in _common(event, domains)}
    settled = set(event.conflicts.values_list("judge", "team"))
    found: dict[tuple[int, int], DetectedConflict] = {}
    for judge, mark in shared:
        for team in () if mark in common else teams[mark]:
            found.setdefault((judge, team), DetectedConflict(judge, team, _reason(*mark)))
    return [conflict for pair, conflict in sorted(found.items()) if pair not in settled]


def _common(event: Event, domains: set[str]) -> Iterable[str]:
    if not domains:
        return ()
    domain = Substr("person__email", StrIndex("person__email", Value("@")) + 1)
    members = Membership.objects.filter(team__event=event).annotate(domain=domain)
    counts = members.filter(domain__in=domains).values_list("domain")
    most = max(RARE_COUNT, RARE_SHARE * event.teams.count())
    return [name for name, teams in counts.annotate(Count("team", distinct=True)) if teams > most]


def _marks(name: str, email: str) -> Iterator[tuple[str, str]]:
    if domain := email.partition("@")[2]:
        yield "mailbox", mailbox(email)
        if not MAIL_PROVIDER.fullmatch(domain):
            yield "domain", domain
    if " " in name.strip():
        yield "name", fold(name)


def _reason(kind: str, value: str) -> str:
    if kind == "domain":
        return _("The judge and a member both have addresses at %s") % value
    return (
        _("A member has the judge's name")
        if kind == "name"
        else _("A member has the judge's mailbox")
    )
