"""The short-lived code with which anybody can become a guest judge of one round."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.utils import timezone
from django.utils.translation import gettext as _

from evenhand.core.errors import Closed
from evenhand.core.routes import absolute_url
from events.access import Access, Permission
from events.models import Event
from judging.models import Round
from judging.services.rounds import editable_round

# Long enough to type a name, and too short for a photograph of it to be of much use.
LIFETIME = timedelta(minutes=5)


class WalkInCode(NamedTuple):
    token: str
    url: str
    expires_at: datetime


def walk_in_code(access: Access, *, round_id: str) -> WalkInCode:
    access.require_writable(Permission.MANAGE)
    round = editable_round(access, round_id)
    token = _signer(access.event).sign(round.external_id)
    url = absolute_url("walk_in", access.event.slug, token)
    return WalkInCode(token, url, _issued_at() + LIFETIME)


def invited_round(slug: str, token: str) -> Round:
    """Return the round that the code is for. Any other code or event gets the same refusal."""
    for event in Event.objects.filter(slug=slug):
        try:
            round_id = _signer(event).unsign(token, max_age=LIFETIME)
        except signing.BadSignature:
            break
        for round in event.rounds.filter(external_id=round_id):
            if settings.DEMO or not event.is_demo:
                return round
    message = _("This code has expired. Scan the one on the organizers' screen again.")
    raise Closed(message, code="walk_in_expired")


class _Signer(signing.TimestampSigner):
    def timestamp(self) -> str:
        return signing.b62_encode(int(_issued_at().timestamp()))


def _issued_at() -> datetime:
    """Return the start of this minute, so that the code holds still for a camera."""
    return timezone.now().replace(second=0, microsecond=0)


def _signer(event: Event) -> _Signer:
    return _Signer(salt=f"walk-in:{event.uid}", sep=".")
