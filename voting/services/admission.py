"""The ways to a ballot pass: the open link, a mailed link and a printed code."""

import re

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from audit.services import count_hit
from evenhand.core import mailboxes
from evenhand.core.errors import Conflict, Invalid, TooOften
from events.access import Access, Permission
from events.mail.messages import can_mail, send_template
from voting.models import Poll
from voting.selectors.ballots import stored_choices
from voting.selectors.polls import poll_of, require_open
from voting.services.ballots import BALLOTS_PER_NETWORK, TEN_MINUTES, begin_ballot, open_poll
from voting.voters import Origin, Voter, from_address, newcomer, unnamed

MAILS_PER_MAILBOX = 3


def admitting(access: Access, mode: Poll.Mode) -> Poll:
    poll = poll_of(access)
    require_open(poll)
    if poll.mode != mode:
        message = _("This vote admits people another way: %s.") % poll.get_mode_display()
        raise Conflict(message, code="other_mode")
    return poll


def admit_by_link(access: Access) -> Voter:
    return newcomer(admitting(access, Poll.Mode.LINK))


def mail_link(access: Access, origin: Origin, *, email: str) -> None:
    """The address is kept only until the mail has gone, and the answer is the same for all."""
    poll = admitting(access, Poll.Mode.EMAIL)
    if not can_mail(access.event):
        raise Conflict(_("This site sends no mail. Tell the organizers."), code="no_mail")
    if not mailboxes.is_plain(email):
        raise Invalid({"email": [_("Give an address without quotes, % or !.")]})
    if not mailboxes.is_within(email, poll.domains):
        allowed = ", ".join(poll.domains.split())
        raise Invalid({"email": [_("Only addresses at %s can vote.") % allowed]})
    voter, network = from_address(poll, email), poll.digest("network", origin.network)
    if (
        count_hit(f"ballot-mail:{voter.key}", seconds=TEN_MINUTES) > MAILS_PER_MAILBOX
        or count_hit(f"ballot-mail:{network}", seconds=TEN_MINUTES) > BALLOTS_PER_NETWORK
    ):
        raise TooOften
    url = settings.BASE_URL + reverse("ballot_link", args=[access.event.slug, voter.ballot_pass])
    subject = _("Your ballot for %s") % access.event
    send_template(email, subject, "voting/ballot_mail.txt", event=access.event, url=url)


def spend_code(access: Access, origin: Origin, *, code: str, attempt: str) -> Voter:
    """Exchange a code for a ballot.

    `attempt` is a random text from the voter's device. With the same one, a request whose answer
    was lost can be sent again. Without it, whoever printed the code cannot find the ballot.
    """
    poll = admitting(access, Poll.Mode.CODE)
    text = re.sub(r"[^A-Z0-9]", "", code.upper())
    voter = Voter(poll, poll.digest("code", f"{text} {attempt}"))
    with unnamed(access).writing(Permission.VIEW) as log:
        open_poll(access, voter)
        if stored_choices(voter) is None:
            codes = access.event.codes.filter(text=text)
            if not codes.filter(spent=False).update(spent=True):
                used = _("This code has been used. Its ballot is on the device that used it.")
                unknown = _("There is no such code. Check it against your slip.")
                raise Invalid({"code": [used if codes.exists() else unknown]})
            begin_ballot(log, voter, origin)
    return voter
