"""Voiding ballots, or clearing them. Their voters are not told, which would give them away."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from evenhand.core.models import validate
from events.access import Access, Permission
from events.selectors import by_id
from voting import actions
from voting.models import Verdict
from voting.selectors.review import verdicts
from voting.selectors.tally import valid_ballots

MAX_BALLOTS = 30_000


def record_verdict(access: Access, *, kind: str, ballots: Sequence[str], reason: str) -> Verdict:
    """Void or keep the ballots with these pseudonyms. Voided ones keep their verdict."""
    with access.writing(Permission.MANAGE) as log:
        verdict = Verdict(event=access.event, kind=kind, reason=reason.strip())
        validate(verdict)
        if len(ballots) > MAX_BALLOTS:
            raise Invalid({"ballots": [_("Give at most %d at a time.") % MAX_BALLOTS]})
        known = access.event.ballots.filter(external_id__in=ballots)
        if unknown := set(ballots) - set(known.values_list("external_id", flat=True)):
            raise Invalid({"ballots": [_("No ballot has the pseudonym %s.") % min(unknown)]})
        verdict.save()
        undecided = valid_ballots(access.event).exclude(verdict__kind=kind)
        if not (count := undecided.filter(external_id__in=ballots).update(verdict=verdict)):
            raise Conflict(_("These ballots have been decided on."), code="already_decided")
        action = actions.VOIDED if kind == Verdict.Kind.VOID else actions.KEPT
        log.record(action, count=count, verdict=verdict.external_id, note=verdict.reason)
        return verdicts(access).get(pk=verdict.pk)


def reverse_verdict(access: Access, *, verdict_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        verdict = by_id(verdicts(access), verdict_id)
        log.record(actions.REVERSED, count=verdict.ballots.count(), verdict=verdict_id)
        verdict.delete()
