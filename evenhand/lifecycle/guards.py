"""Refuses changes to the tracks and prizes that rounds and results depend on."""

from django.db.models import Q
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict, Invalid
from events.models import Prize, Track
from judging.models import Round


def guard_track(before: Track, after: Track | None) -> None:
    if after is None and (round := before.rounds.filter(scope=Round.Scope.TRACKS).first()):
        raise _in_use(round)


def guard_prize(before: Prize, after: Prize | None) -> None:
    drawn_from_it = Q(prizes=before, scope=Round.Scope.PRIZES)
    rounds = before.event.rounds
    if after is None:
        if round := rounds.filter(drawn_from_it | Q(tie_break_for=before)).first():
            raise _in_use(round)
    elif (before.kind == Prize.Kind.COMMUNITY) != (after.kind == Prize.Kind.COMMUNITY):
        # The judges and the vote would each name a winner.
        if hasattr(before, "budget"):
            raise Invalid({"kind": [_("The vote cannot decide a budget.")]})
        if before.awards.exists() or before.wins.exists():
            raise Invalid({"kind": [_("This prize has been given already. Add a new prize.")]})
        if round := rounds.filter(Q(prizes=before) | Q(tie_break_for=before)).first():
            raise Invalid({"kind": [_("%s decides this prize. Change that round first.") % round]})
    elif (before.kind, before.track_id) != (after.kind, after.track_id):
        for round in rounds.filter(drawn_from_it):
            if round.reviews.exists() or round.has_begun():
                message = _("This would change the projects in %s, where judges have work.")
                field = "track" if before.kind == after.kind else "kind"
                raise Invalid({field: [message % round]})


def _in_use(round: Round) -> Conflict:
    return Conflict(_("It cannot go while the round %s uses it.") % round, code="in_use")
