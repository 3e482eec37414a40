from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log, throttle
from evenhand.core.errors import Conflict, Invalid, Refusal
from evenhand.core.prepared import prepared
from events.access import Access, Permission
from submissions.models import Project
from voting import actions
from voting.counting import check_choices
from voting.models import Ballot, Poll, Verdict
from voting.models.ballots import BALLOTS_PER_STEP
from voting.selectors.ballots import VoterBallot, stored_choices
from voting.selectors.polls import poll_of, require_open
from voting.selectors.tally import HELD_CHOICES, HELD_MINUTE
from voting.voters import Origin, Voter, as_visitor, mailbox_digest

CHANGES_PER_MINUTE = 120
# A whole venue shares one address, so this only bounds a flood.
BALLOTS_PER_NETWORK = 3000
TEN_MINUTES = 600


def change_ballot(
    access: Access, voter: Voter, origin: Origin, *, votes: Mapping[str, int], replace: bool = False
) -> VoterBallot:
    """Set these projects' votes, where 0 takes them back. With `replace`, drop all the others.

    The numbers are totals and not steps, so a repeated request changes nothing.
    """
    with as_visitor(access).writing(Permission.VIEW) as log:
        poll = require_still_open(access, voter)
        stored = stored_choices(voter)
        before = stored or {}
        wanted = {**({} if replace else before), **votes}
        # Sorted, so that not even the order of the clicks is kept.
        choices = {project: n for project, n in sorted(wanted.items()) if n != 0}
        if choices != before:
            check_choices(poll, choices)
            _require_eligible(
                access, voter, [p for p, n in choices.items() if n > before.get(p, 0)]
            )
            throttle(f"ballot:{voter.key}", limit=CHANGES_PER_MINUTE, seconds=60)
            change = {"choices": choices, "minute": int(timezone.now().timestamp()) // 60}
            if stored is None:
                create_ballot(log, voter, origin, held_choices={}, **change)
            else:
                ballot = Ballot.objects.filter(key=voter.key)
                ballot.update(held_choices=HELD_CHOICES, held_minute=HELD_MINUTE, **change)
            _step_counts(poll)
            Poll.objects.filter(pk=poll.pk).update(revision=F("revision") + 1)
    return VoterBallot(poll, choices)


def require_still_open(access: Access, voter: Voter) -> Poll:
    """Return the vote as it is under the lock, provided that it still admits this voter."""
    poll = poll_of(access)
    access.require_entries()
    require_open(poll)
    if poll.secret != voter.poll.secret:
        raise Conflict(_("The rules of this vote have just changed."), code="vote_changed")
    return poll


def create_ballot(log: Log, voter: Voter, origin: Origin, **fields: Any) -> None:
    poll = voter.poll
    if voter.mailbox and _with_mailbox(voter.mailbox):
        message = _("Another account with the same mailbox has a ballot. Sign in to that one.")
        raise Conflict(message, code="mailbox_has_voted")
    network = origin.network and poll.digest("network", origin.network)
    if network:
        throttle(f"ballots:{network}", limit=BALLOTS_PER_NETWORK, seconds=TEN_MINUTES)
    Ballot.objects.create(
        event=poll.event,
        key=voter.key,
        mailbox=voter.mailbox,
        family=voter.family,
        domain=voter.domain,
        fresh=voter.fresh,
        network=network,
        browser=poll.digest("browser", origin.browser),
        **fields,
    )
    log.record(actions.BALLOT_CAST)


def _step_counts(poll: Poll) -> None:
    """Let organizers' counts catch up, once enough ballots differ that none stands out."""
    changed = [was != now and kind != Verdict.Kind.VOID for was, now, kind in _held(poll.event_id)]
    if sum(changed) >= BALLOTS_PER_STEP:
        held = Ballot.objects.filter(event=poll.event_id, held_choices__isnull=False)
        held.update(held_choices=None, held_minute=None)


@prepared
def _held(event_id: int) -> QuerySet[Ballot, Any]:
    held = Ballot.objects.filter(event=event_id, held_choices__isnull=False)
    return held.values_list("held_choices", "choices", "verdict__kind")


def _require_eligible(access: Access, voter: Voter, projects: Sequence[str]) -> None:
    members = _members(access.event.pk, *projects) if projects else []
    if unknown := set(projects) - {project for project, *_who in members}:
        raise Invalid({"votes": [_("No project on the ballot has the id %s.") % min(unknown)]})
    # Where teams are hidden, a refusal would tell whoever typed an address whose it is.
    mailbox = None if voter.unproven and access.event.hides_teams else voter.mailbox
    for _project, user_id, *addresses in members:
        theirs = [mailbox_digest(voter.poll, each) for each in addresses if each and mailbox]
        if mailbox in theirs or (access.user and access.user.pk == user_id):
            raise Refusal(_("Nobody votes for their own team."), code="own_team")


@prepared
def _members(event_id: int, *ids: str) -> QuerySet[Project, Any]:
    projects = Project.objects.in_judging().filter(event=event_id, external_id__in=ids)
    return projects.values_list(
        "external_id", "team__members__user", "team__members__email", "team__members__user__email"
    )


@prepared
def _with_mailbox(mailbox: str) -> QuerySet[Ballot, int]:
    return Ballot.objects.filter(mailbox=mailbox).values_list("pk", flat=True)
