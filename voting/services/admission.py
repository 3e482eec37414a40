"""Issues ballot passes: by the open link, a mailed link or a printed code."""

import re

from django.utils.translation import gettext as _

from audit.models import Entry
from audit.services import throttle
from evenhand.core import mailboxes
from evenhand.core.errors import Conflict, Invalid
from evenhand.core.routes import absolute_url
from events.access import Access, Permission
from events.mail.messages import can_mail, send_template
from events.mail.models import Priority
from voting import actions
from voting.models import Code, Poll
from voting.selectors.ballots import stored_choices
from voting.selectors.polls import poll_of, require_open
from voting.services.ballots import (
    BALLOTS_PER_NETWORK,
    TEN_MINUTES,
    create_ballot,
    require_still_open,
)
from voting.voters import Origin, Voter, anonymous_voter, as_visitor, from_address

MAILS_PER_MAILBOX = 3
MAX_TYPED_CODE = 40  # With any dashes and spaces.
MIN_ATTEMPT, MAX_ATTEMPT = 16, 200  # The length of `spend_code`'s secret.


def require_mode(access: Access, mode: Poll.Mode) -> Poll:
    poll = poll_of(access)
    access.require_entries()
    require_open(poll)
    if poll.mode != mode:
        message = _("This vote admits people another way: %s.") % poll.get_mode_display()
        raise Conflict(message, code="other_mode")
    return poll


def admit_by_link(access: Access) -> Voter:
    return anonymous_voter(require_mode(access, Poll.Mode.LINK))


def mail_link(access: Access, origin: Origin, *, email: str) -> None:
    """Mail a ballot's link. The address is not kept, and the answer is the same for all."""
    poll = require_mode(access, Poll.Mode.EMAIL)
    if not can_mail(access.event):
        raise Conflict(_("This site sends no mail. Tell the organizers."), code="no_mail")
    if not mailboxes.is_plain(email):
        raise Invalid({"email": [_("Give an address without quotes, % or !.")]})
    if not mailboxes.is_within(email, poll.domains):
        allowed = ", ".join(poll.domains.split())
        raise Invalid({"email": [_("Only addresses at %s can vote.") % allowed]})
    voter, network = from_address(poll, email), poll.digest("network", origin.network)
    throttle(f"ballot-mail:{voter.key}", limit=MAILS_PER_MAILBOX, seconds=TEN_MINUTES)
    throttle(f"ballot-mail:{network}", limit=BALLOTS_PER_NETWORK, seconds=TEN_MINUTES)
    url = absolute_url("ballot_link", access.event.slug, voter.ballot_pass)
    subject = _("Your ballot for %s") % access.event
    send_template(
        email, subject, "voting/ballot_mail.txt", Priority.AWAITED, event=access.event, url=url
    )


def spend_code(access: Access, origin: Origin, *, code: str, attempt: str) -> Voter:
    """Exchange a code for a ballot.

    `attempt` is a random text from the voter's device. With the same one, a request whose answer
    was lost can be sent again. Without it, whoever printed the code cannot find the ballot.
    """
    poll = require_mode(access, Poll.Mode.CODE)
    text = re.sub(r"[^A-Z0-9]", "", code.upper())
    voter = Voter(poll, poll.digest("code", f"{text} {attempt}"))
    codes = access.event.codes.filter(text=text)
    with as_visitor(access).writing(Permission.VIEW) as log:
        require_still_open(access, voter)
        if stored_choices(voter) is not None:
            return voter
        if codes.filter(spent=False).update(spent=True):
            create_ballot(log, voter, origin)
            return voter
    raise Invalid({"code": [_why_unusable(codes.first())]})


def _why_unusable(code: Code | None) -> str:
    if code is None:
        return _("There is no such code. Check it against your slip.")
    # Only the log knows: a cancelled code is stored as spent, so as not to show who voted.
    about = [actions.CODES_ISSUED.code, actions.CODES_CANCELLED.code]
    entries = Entry.objects.filter(chain=code.event.chain, action__in=about, data__batch=code.batch)
    if entries.order_by("number").values_list("action", flat=True).last() == about[1]:
        return _("The organizers cancelled these codes. If you have not voted, ask for a new slip.")
    return _("This code has been used. Its ballot is on the device that used it.")
