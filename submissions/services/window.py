"""The submission deadline. Every change to a team or its project passes through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed
from evenhand.core.times import override_request_time, request_time
from events.access import Access, Permission
from events.models import Event
from submissions.models import Team
from submissions.selectors.teams import own_team, require_team


def require_in_time(event: Event, team: Team | None, at: datetime) -> None:
    if at >= (team.deadline if team else event.submissions_close):
        raise Closed(_("Submissions have closed."), code="submissions_closed")


def require_open(access: Access) -> datetime:
    """Check the role and the team's window for submissions, and return the time that counts."""
    at = request_time()
    access.require_writable(Permission.ENTER)
    require_in_time(access.event, own_team(access), at)
    _require_opened(access.event, at)
    return at


@contextmanager
def changing_team(access: Access) -> Iterator[tuple[Log, Team]]:
    """Lock the event for a change to the viewer's team, if it is in time."""
    # Timed before the lock, so that waiting for it in a rush cannot make a team late.
    with override_request_time(request_time()), access.writing(Permission.ENTER) as log:
        team = own_team(access)
        require_in_time(access.event, team, request_time())
        yield log, team or require_team(access)


@contextmanager
def changing_project(access: Access) -> Iterator[tuple[Log, Team]]:
    """Do as `changing_team` does, but only once submissions have opened."""
    with changing_team(access) as (log, team):
        _require_opened(access.event, request_time())
        yield log, team


def _require_opened(event: Event, at: datetime) -> None:
    if not event.has_opened(at):
        raise Closed(_("Submissions have not opened yet."), code="submissions_not_open")
