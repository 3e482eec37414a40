"""The deadline. Every change to a team or its entry passes through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import Closed
from evenhand.core.times import request_time
from events.access import Access, Permission
from events.models import Event
from submissions.models import Team
from submissions.selectors.teams import own_team, required_team


def require_in_time(event: Event, team: Team | None, at: datetime) -> None:
    if at >= (team.deadline if team else event.submissions_close):
        raise Closed(_("Submissions have closed."), code="submissions_closed")


def require_open(access: Access, at: datetime | None = None) -> datetime:
    """Check the role and the team's window for entries, and return the moment that counts."""
    at = at or request_time()
    access.require_writable(Permission.ENTER)
    require_in_time(access.event, own_team(access), at)
    _require_opened(access.event, at)
    return at


@contextmanager
def changing_team(access: Access, at: datetime | None = None) -> Iterator[tuple[Log, Team]]:
    # Timed before the lock, so that waiting for it in a rush cannot make a team late.
    at = at or request_time()
    with access.writing(Permission.ENTER) as log:
        team = own_team(access)
        require_in_time(access.event, team, at)
        yield log, team or required_team(access)


@contextmanager
def changing_entry(access: Access, at: datetime) -> Iterator[tuple[Log, Team]]:
    """Teams can form before submissions open, but entries have to wait."""
    with changing_team(access, at) as (log, team):
        _require_opened(access.event, at)
        yield log, team


def _require_opened(event: Event, at: datetime) -> None:
    if not event.has_opened(at):
        raise Closed(_("Submissions have not opened yet."), code="submissions_not_open")
