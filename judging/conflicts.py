"""Detects conflicts of interest between judges and teams."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _

from evenhand.core.mailboxes import domains, mailbox
from evenhand.core.names import name_keys
from events.models import Event, Role
from submissions.models import Membership

# Sharing one of these says nothing about where somebody works.
MAIL_PROVIDER = re.compile(
    r"(gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|icloud|me|mac|aol|proton|protonmail|pm"
    r"|gmx|web|mail|yandex|qq|163|126|naver|zoho|fastmail|hey|tuta|tutanota|rediffmail|duck)"
    r"(\.com?)?\.[a-z]{2,3}"
)
# A domain that more teams than this have is the host's, such as the university's.
RARE_SHARE, RARE_COUNT = 0.1, 1
# Somebody's place in the event, and the account that holds it, may each give them away.
DETAILS = ("name", "email", "user__name", "user__email")

Mark = tuple[str, str]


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
    teams: dict[Mark, set[int]] = defaultdict(set)
    members = Membership.objects.filter(
        Q(team__event=event) if among is None else Q(team__in=among)
    )
    for team, *details in members.values_list("team", *(f"person__{name}" for name in DETAILS)):
        for mark in _marks(*details):
            teams[mark].add(team)
    judges = event.people.filter(role=Role.JUDGE).values_list("pk", *DETAILS)
    shared = [
        (judge, mark) for judge, *details in judges for mark in _marks(*details) if mark in teams
    ]
    common = _common(event) if any(kind == "domain" for _judge, (kind, _value) in shared) else ()
    settled = set(event.conflicts.values_list("judge", "team"))
    found: dict[tuple[int, int], DetectedConflict] = {}
    for judge, mark in shared:
        for team in () if mark in common else teams[mark]:
            found.setdefault((judge, team), DetectedConflict(judge, team, _reason(*mark)))
    return [conflict for pair, conflict in sorted(found.items()) if pair not in settled]


def teams_with_mailbox(event: Event, address: str) -> set[int]:
    """Return the keys of the teams on which a member is reached by this address."""
    members = Membership.objects.filter(team__event=event)
    wanted = mailbox(address)
    return {
        team
        for team, *addresses in members.values_list("team", "person__email", "person__user__email")
        if wanted in map(mailbox, filter(None, addresses))
    }


def _common(event: Event) -> set[Mark]:
    teams = defaultdict(set)
    members = Membership.objects.filter(team__event=event)
    for team, email in members.values_list("team", "person__email"):
        for domain in domains(email):
            teams[domain].add(team)
    most = max(RARE_COUNT, RARE_SHARE * event.teams.count())
    return {("domain", domain) for domain, sharing in teams.items() if len(sharing) > most}


def _marks(
    name: str, email: str, account_name: str | None, account_email: str | None
) -> Iterator[Mark]:
    """Yield what would tie somebody to another person, the most telling first."""
    for address in filter(None, {email, account_email}):
        yield "mailbox", mailbox(address)
    for written in filter(None, {name, account_name}):
        yield from (("name", key) for key in name_keys(written))
    # Not the account's: the reason names the domain, and organizers are not told that address.
    if (own := domains(email)) and not MAIL_PROVIDER.fullmatch(own[-1]):
        yield from (("domain", domain) for domain in own)


def _reason(kind: str, value: str) -> str:
    if kind == "domain":
        return _("The judge and a member both have addresses at %s") % value
    return (
        _("A member has the judge's name")
        if kind == "name"
        else _("A member has the judge's mailbox")
    )
