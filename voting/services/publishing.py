from collections import defaultdict

from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from evenhand.core.hashing import canonical_json, sha256
from evenhand.core.models import save_changes, validate
from events.access import Access, May
from submissions.models import Project
from voting import actions
from voting.models import Outcome, Poll, Win
from voting.models.polls import new_secret
from voting.selectors.polls import poll_of
from voting.selectors.tally import Tally, count_now, originals_in, published_tally
from voting.voters import mailbox_digest


def publish_tally(access: Access, *, share_narrow: bool = False, reason: str = "") -> Outcome:
    """Seal the ballots and make the count public. Publishing again makes a new version."""
    with access.writing(May.MANAGE) as log:
        poll, earlier = poll_of(access), published_tally(access)
        if not poll.has_closed:
            raise Conflict(_("Voting has to close before it is published."), code="voting_open")
        if not poll.sealed_at:
            _seal(poll)
        tally = count_now(access.event, share_narrow=share_narrow)
        if earlier and earlier.outcome and _substance(earlier) == _substance(tally):
            return earlier.outcome
        if earlier and not reason.strip():
            raise Invalid({"reason": [_("Say why the result changes. The results will show it.")]})
        outcome = Outcome(
            poll=poll,
            number=poll.outcomes.count() + 1,
            reason=reason.strip(),
            ballots=tally.ballots,
            voided=tally.voided,
            standings=list(map(list, tally.standings)),
        )
        validate(outcome)
        outcome.save()
        for win in tally.wins:
            win.outcome = outcome
        Win.objects.bulk_create(tally.wins)
        log.record(
            actions.PUBLISHED,
            version=outcome.number,
            count=tally.ballots,
            digest=sha256(canonical_json(outcome.standings)),
            note=outcome.reason,
        )
    return outcome


def _seal(poll: Poll) -> None:
    """Without the old secret, not even the server can work out whose a ballot is."""
    _strike_own_teams(poll)
    poll.event.ballots.update(key=None, mailbox=None)
    save_changes(poll, {"secret": new_secret(), "sealed_at": timezone.now()})


def _strike_own_teams(poll: Poll) -> None:
    """Catches those who joined a team, or whose entry was merged, after they had voted."""
    originals, own = originals_in(poll.event), defaultdict(set)
    members = Project.objects.filter(event=poll.event).values_list(
        "external_id", "team__members__email", "team__members__user__email"
    )
    for project, *addresses in members:
        for address in filter(None, set(addresses)):
            own[mailbox_digest(poll, address)].add(originals.get(project, project))
    ballots = poll.event.ballots
    for key, mailbox, choices in ballots.values_list("pk", "mailbox", "choices"):
        theirs = own.get(mailbox or "", set())
        others = {id: n for id, n in choices.items() if originals.get(id, id) not in theirs}
        if others != choices:
            ballots.filter(pk=key).update(choices=others)


def _substance(tally: Tally) -> object:
    wins = [(win.prize_id, win.prize_name, win.project_id, win.shared) for win in tally.wins]
    return tally.voided, tally.standings, wins
