"""Honest people on one wifi, who get in and vote on the real pages as fast as those answer."""

import uuid
from collections.abc import Sequence

from django.db import transaction
from django.test import Client, override_settings
from django.urls import reverse

from benchmarks.voting.crowd import VENUE, Attempt
from benchmarks.voting.election import Door, mailed_pass, new_event, with_mail
from voting.models import Poll


@with_mail
@override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"])
@transaction.atomic
def vote_at_the_venue(mode: str, people: Sequence[Attempt]) -> int:
    """Returns how many ballots have a vote."""
    poll = new_event(mode=mode)
    slug, slips = poll.event.slug, Door(poll, len(people))
    door, ballot = reverse("vote_admission", args=[slug]), reverse("ballot", args=[slug])
    for person in people:
        browser = Client(REMOTE_ADDR=VENUE, HTTP_HOST="localhost")
        match mode:
            case Poll.Mode.LINK:
                browser.get(ballot)
            case Poll.Mode.ACCOUNT:
                account = {"name": "Voter", "email": person.address, "password1": "a long secret"}
                browser.post(reverse("account_signup"), account)
            case Poll.Mode.EMAIL:
                browser.post(door, {"email": person.address})
                browser.post(reverse("ballot_link", args=[slug, mailed_pass()]))
            case Poll.Mode.CODE:
                browser.post(door, {"code": slips.codes.pop(), "attempt": uuid.uuid4().hex})
        browser.post(ballot, {"set": f"{min(person.votes)} 1"})
    voted = poll.event.ballots.exclude(choices={}).count()
    transaction.set_rollback(True)
    return voted
