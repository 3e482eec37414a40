"""Runs invented voters through the real services, on a clock that it sets."""

import json
import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from operator import add
from unittest.mock import patch

from django.core import mail
from django.db import transaction
from django.test import override_settings
from django.utils import timezone

from benchmarks.portal.made_up import dogfood_file
from benchmarks.voting.crowd import HONEST, PROJECTS, Attempt, Crowd
from evenhand.core.errors import Refusal
from evenhand.imports.dogfood import import_event
from events.access import Access, Permission
from events.models import Event, User
from judging.scoresheets.dogfood import read_dogfood
from voting.models import Poll
from voting.selectors.review import codes, review_queue
from voting.services.admission import admit_by_link, mail_link, spend_code
from voting.services.ballots import change_ballot
from voting.services.polls import issue_codes, set_up_poll
from voting.voters import Origin, Voter, require_voter

# By style: how many attempts were "refused", "flagged" or "counted".
Fates = dict[str, Counter[str]]


def new_event(projects: int = PROJECTS, **rules: object) -> Poll:
    document = json.loads(dogfood_file(f"vote-{uuid.uuid4().hex[:8]}", projects)) | {"scores": []}
    file = read_dogfood(json.dumps(document).encode())
    event = import_event(file, visibility=Event.Visibility.PUBLIC).event
    closes_at = timezone.now() + timedelta(days=1)
    return set_up_poll(Access.for_operator(event), changes={"closes_at": closes_at, **rules})


with_mail = override_settings(
    MAIL_CONFIGURED=True, EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"
)


def mailed_pass() -> str:
    [token] = re.findall(r"/link/(\S+)/", str(mail.outbox.pop().body))
    return str(token)


@with_mail
@transaction.atomic
def hold(mode: str, crowd: Crowd, attempts: Sequence[Attempt], *, networks: bool = True) -> Fates:
    """Without `networks`, real addresses are not known, as behind an unconfigured proxy."""
    method = Poll.Method.QUADRATIC if crowd.quadratic else Poll.Method.FIXED
    poll = new_event(mode=mode, method=method, budget=crowd.budget)
    door = Door(poll, len(attempts))
    start = timezone.now().replace(minute=0, second=0, microsecond=0)
    fates: Fates = defaultdict(Counter)
    styles: dict[str, str] = {}
    for attempt in sorted(attempts, key=lambda attempt: attempt.minute):
        origin = Origin(attempt.network if networks else "", attempt.browser)
        with patch.object(timezone, "now", partial(add, start, timedelta(minutes=attempt.minute))):
            try:
                access, voter = door.admit(attempt, origin)
                change_ballot(access, voter, origin, votes=attempt.votes, replace=True)
            except Refusal:
                voter = None
        # An attempt that lands on an earlier one's ballot has gained nothing either.
        if voter is None or voter.key in styles:
            fates[attempt.style]["refused"] += 1
        else:
            styles[voter.key] = attempt.style
    poll.refresh_from_db()
    flagged = {id for case in review_queue(door.organizer, poll).cases for id in case.ballots}
    for key, id in poll.event.ballots.values_list("key", "external_id"):
        fates[styles[key or ""]]["flagged" if id in flagged else "counted"] += 1
    transaction.set_rollback(True)
    return fates


class Door:
    """Stuffers can read every mailbox that they name. They have one printed code each."""

    def __init__(self, poll: Poll, people: int) -> None:
        self.poll, self.organizer = poll, Access.for_operator(poll.event)
        self.visitor = Access(poll.event, "visitor", frozenset({Permission.VIEW}))
        self.slips: dict[str, str] = {}
        if poll.mode == Poll.Mode.CODE:
            self.codes = list(
                map(str, codes(self.organizer, issue_codes(self.organizer, size=people)))
            )

    def admit(self, attempt: Attempt, origin: Origin) -> tuple[Access, Voter]:
        match self.poll.mode:
            case Poll.Mode.LINK:
                return self.visitor, admit_by_link(self.visitor)
            case Poll.Mode.EMAIL:
                mail_link(self.visitor, origin, email=attempt.address)
                return self.visitor, require_voter(self.visitor, self.poll, mailed_pass())
            case Poll.Mode.CODE:
                code = self.codes.pop()
                if attempt.style != HONEST:
                    code = self.slips.setdefault(attempt.style, code)
                secret = uuid.uuid4().hex
                return self.visitor, spend_code(self.visitor, origin, code=code, attempt=secret)
        joined_at = timezone.now() - timedelta(days=0 if attempt.new_account else 30)
        user = User.objects.create(email=attempt.address.lower(), joined_at=joined_at)
        access = Access(self.poll.event, user.actor, frozenset({Permission.VIEW}), user)
        return access, require_voter(access, self.poll, "")


def caught(fates: Fates, styles: Sequence[str]) -> float:
    """The share that was refused or flagged."""
    together = sum((fates[style] for style in styles), Counter[str]())
    return 1 - together["counted"] / together.total()
