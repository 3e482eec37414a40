from collections import defaultdict

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Conflict
from evenhand.core.hashing import canonical_json, sha256
from evenhand.core.models import save_changes, validate
from events.access import Access, Permission
from submissions.models import Membership
from voting import actions
from voting.models import Poll, PublishedTally, Win
from voting.models.polls import new_secret
from voting.selectors.polls import poll_of
from voting.selectors.tally import Tally
from voting.voters import account_digest, mailbox_digest


def seal_poll(access: Access) -> None:
    """Replace a closed vote's secret, so that no address or account leads to a ballot."""
    with access.writing(Permission.MANAGE) as log:
        poll = poll_of(access)
        if not poll.has_closed:
            raise Conflict(_("Voting has to close before it is published."), code="voting_open")
        if not poll.sealed_at:
            _remove_own_team_votes(poll)
            poll.event.ballots.update(key=None, mailbox=None, held_choices=None, held_minute=None)
            save_changes(poll, {"secret": new_secret(), "sealed_at": timezone.now()})
            log.record(actions.SEALED)


def record_tally(log: Log, poll: Poll, tally: Tally, *, reason: str) -> None:
    """Store a sealed vote's count and its prizes as the next public version."""
    published = PublishedTally(
        poll=poll,
        number=poll.tallies.count() + 1,
        reason=reason.strip(),
        ballots=tally.ballots,
        voided=tally.voided,
        standings=list(map(list, tally.standings)),
    )
    validate(published)
    published.save()
    for win in tally.wins:
        win.outcome = published
    Win.objects.bulk_create(tally.wins)
    log.record(
        actions.PUBLISHED,
        version=published.number,
        count=tally.ballots,
        digest=sha256(canonical_json(published.standings)),
        note=published.reason,
    )


def _remove_own_team_votes(poll: Poll) -> None:
    """Remove the votes of those who joined a team after voting for it.

    Only what a voter did themselves counts. If organizers could have votes struck out, by an
    import, a merge or an account with a typed address, the change would show them whose they were.
    """
    joined = Membership.objects.filter(team__event=poll.event, imported=False)
    own = defaultdict(set)
    for project, uid, email, verified in joined.exclude(person__user=None).values_list(
        "team__projects__external_id",
        "person__user__uid",
        "person__user__email",
        "person__user__verified_at",
    ):
        own[account_digest(poll, uid)].add(project)
        if verified:
            own[mailbox_digest(poll, email)].add(project)
    ballots = poll.event.ballots
    for pk, key, mailbox, choices in ballots.values_list("pk", "key", "mailbox", "choices"):
        theirs = own.get(key or "", set()) | own.get(mailbox or "", set())
        if not theirs.isdisjoint(choices):
            others = {project: n for project, n in choices.items() if project not in theirs}
            ballots.filter(pk=pk).update(choices=others)
