from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.db.models import F
from django.utils.translation import gettext as _

from audit.services import SPONSOR, Log, open_log, throttle
from evenhand.core.errors import Closed, Conflict, Hidden, Invalid
from evenhand.core.models import validate
from evenhand.results.actions import DECIDED, DECISION_WITHDRAWN
from evenhand.results.models import Decision
from evenhand.sponsors import actions
from evenhand.sponsors.models import SponsorLink, SponsorNote
from evenhand.sponsors.selectors import entrants, own_choice, prizes_without_link
from events.access import Access, Permission, require_unarchived
from events.models import Prize
from events.selectors import by_id
from events.services.catalogue import PRIZES

RESERVES = 2
WRITES_PER_MINUTE = 120


def make_links(access: Access) -> int:
    """Make a link for each sponsor's prize that has none, and count them."""
    with access.writing(Permission.MANAGE):
        return len([make_link(access, prize_id=p.external_id) for p in prizes_without_link(access)])


def make_link(access: Access, *, prize_id: str) -> SponsorLink:
    """Hand the prize to its sponsor. If it has a link already, a new one replaces that."""
    with access.writing(Permission.MANAGE) as log:
        prize = by_id(access.event.prizes.all(), prize_id)
        if prize.kind == Prize.Kind.COMMUNITY:
            raise Conflict(_("The community vote decides this prize."), code="decided_by_vote")
        if hasattr(prize, "budget"):
            raise Conflict(_("This prize is a budget, which the panel decides."), code="has_budget")
        if access.event.sponsor_links.filter(prize=prize).update(
            invitation_number=F("invitation_number") + 1
        ):
            access.warn(_("The link that the sponsor of %s has now stops working.") % prize)
        PRIZES.change(access, row_id=prize_id, changes={"decided_by": Prize.Decider.PANEL})
        log.record(actions.LINK_MADE, prize=prize_id)
        return SponsorLink.objects.get_or_create(event=access.event, prize=prize)[0]


def remove_link(access: Access, *, prize_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        prize = by_id(access.event.prizes.all(), prize_id)
        for link in access.event.sponsor_links.filter(prize=prize):
            message = _("The link stops working, and its notes are deleted: %d. Its choice stays.")
            access.warn(message % link.notes.count())
            link.delete()
            log.record(actions.LINK_REMOVED, prize=prize_id)


def save_notes(link: SponsorLink, *, notes: Mapping[str, str]) -> None:
    """Store the sponsor's notes on these entrants, and leave the others as they are."""
    with _writing(link) as log:
        keys = _entrant_keys(link, [*notes], "notes")
        for id, text in notes.items():
            validate(SponsorNote(link=link, project_id=keys[id], text=text), constraints=False)
            link.notes.update_or_create(project_id=keys[id], defaults={"text": text})
        if notes:
            log.record(actions.NOTED, prize=link.prize.external_id)


def choose(link: SponsorLink, *, winners: Sequence[str], reserves: Sequence[str] = ()) -> None:
    """Record the sponsor's winners, and who takes over if one cannot have the prize.

    It says nothing of other prizes, so the limit per team is applied only on the Awards board.
    """
    with _writing(link) as log:
        prize, earlier, named = link.prize, own_choice(link), [*winners, *reserves]
        if named == ([*earlier.winners, *earlier.reserves] if earlier else []):
            return
        require_open(link)
        _entrant_keys(link, named, "winners")
        if len(set(named)) < len(named):
            raise Invalid({"reserves": [_("Name each project once.")]})
        places = min(prize.places, entrants(link).count())
        if named and len(winners) != places:
            raise Invalid(
                {"winners": [_("Name as many winners as there are places: %d.") % places]}
            )
        if len(reserves) > RESERVES:
            raise Invalid({"reserves": [_("Name at most %d reserves.") % RESERVES]})
        Decision.objects.filter(prize=prize).delete()
        if not named:
            log.record(DECISION_WITHDRAWN, prize=prize.external_id)
            return
        Decision.objects.create(
            prize=prize,
            kind=Decision.Kind.PANEL,
            terms=prize.terms,
            winners=list(winners),
            chosen=list(winners),
            reserves=list(reserves),
            by_sponsor=True,
        )
        log.record(DECIDED, prize=prize.external_id, chosen=list(winners))


def require_open(link: SponsorLink) -> None:
    """Refuse once the choice is out of the sponsor's hands."""
    prize = link.prize
    overruled = Decision.objects.filter(prize=prize, by_sponsor=False, kind=Decision.Kind.PANEL)
    if prize.decided_by != Prize.Decider.PANEL or overruled.exists() or prize.awards.exists():
        message = _("The choice is closed. To change it, please speak to the organizers.")
        raise Closed(message, code="choice_closed")


@contextmanager
def _writing(link: SponsorLink) -> Iterator[Log]:
    require_unarchived(link.event)
    throttle(f"sponsor:{link.pk}", limit=WRITES_PER_MINUTE, seconds=60)
    with open_log(link.event.chain, actor=SPONSOR) as log:
        # It may have been cancelled while this request waited for the lock.
        if not SponsorLink.objects.filter(pk=link.pk, invitation_number=link.invitation_number):
            raise Hidden
        yield log


def _entrant_keys(link: SponsorLink, ids: Sequence[str], field: str) -> dict[str, int]:
    keys = dict(entrants(link).values_list("external_id", "pk"))
    if not keys.keys() >= set(ids):
        raise Invalid({field: [_("Only the projects on your list compete for this prize.")]})
    return keys
