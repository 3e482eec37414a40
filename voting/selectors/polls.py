from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from evenhand.core.errors import Closed, Hidden, NotFound
from evenhand.core.prepared import prepared
from events.access import Access, Permission, require_unarchived
from events.mail.messages import can_mail
from events.models import Event
from voting.models import Poll


def find_poll(access: Access) -> Poll | None:
    access.require(Permission.VIEW)
    for found in _polls(access.event.pk):
        found.event = access.event
        return found
    return None


def poll_of(access: Access) -> Poll:
    if found := find_poll(access):
        return found
    refusal = NotFound if access.manages else Hidden
    raise refusal(_("This event has no community vote."), code="no_vote")


def require_open(poll: Poll) -> None:
    require_unarchived(poll.event)
    if poll.has_closed:
        raise Closed(_("Voting has closed."), code="voting_closed")
    if not poll.has_opened:
        start = date_format(timezone.localtime(poll.starts_at, poll.event.zone), "DATETIME_FORMAT")
        raise Closed(_("Voting opens on %s.") % start, code="voting_not_open")


def default_mode(event: Event) -> Poll.Mode:
    """Return the most open mode that still tells people apart."""
    is_open_to_all = can_mail(event) and event.entries_are_public
    return Poll.Mode.EMAIL if is_open_to_all else Poll.Mode.PARTICIPANTS


@prepared
def _polls(event_id: int) -> QuerySet[Poll]:
    return Poll.objects.filter(event=event_id)
