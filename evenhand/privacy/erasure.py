"""Erases an account. Its places stay without a name, so results and audit chains hold."""

import json

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN, Note
from audit.services import SYSTEM, open_log, throttle
from evenhand.core.errors import Conflict, Invalid
from evenhand.privacy.selectors import entries_by
from events.access import Viewer, require_account
from events.accounts.actions import ACCOUNT_ERASED, PLACE_ERASED
from events.accounts.services import own_account
from events.mail.models import OutgoingMail
from events.models import Person, User
from events.services.people import follow_rename
from judging.models import ExcludedSpan, Exclusion
from submissions.services.attachments import delete_attachments
from submissions.services.teams import vacate_seat
from voting.services.comments import erase_comments

PASSWORD_TRIES = 10


def erase_account(viewer: Viewer, *, password: str = "", just_signed_in: bool = False) -> None:
    if password or not just_signed_in:
        _require_password(require_account(viewer), password)
    with own_account(viewer) as (log, user):
        require_erasable(user)
        # A place that is being taken either commits first, and is found below, or fails.
        User.objects.select_for_update().get(pk=user.pk)
        places = list(_places_of(user).select_related("event").order_by("event", "pk"))
        for place in places:
            _anonymize(place, user)
        erase_comments(user)
        Note.objects.filter(
            Q(entry__in=entries_by(user, places))
            | Q(entry__chain=SITE_CHAIN, entry__data__account=str(user.uid))
        ).delete()
        addresses = {user.email, *(place.email for place in places)}
        OutgoingMail.objects.filter(recipient__in=addresses).delete()
        _end_sessions(user)
        log.record(ACCOUNT_ERASED)
        # Grants, tokens and allauth's copy of the address go with the row.
        user.delete()


def require_erasable(user: User) -> None:
    if user.is_demo:
        raise Conflict(_("Demo accounts are shared, so they stay."), code="demo_account")
    admins = User.objects.filter(is_superuser=True, is_active=True, is_demo=False)
    if user.is_superuser and not admins.exclude(pk=user.pk).exists():
        raise Conflict(
            _("You are the only site admin. Make somebody else one first."), code="last_admin"
        )


def _require_password(user: User, password: str) -> None:
    if not password:
        raise Invalid({"password": [_("Give your password, or sign in again first.")]})
    throttle(f"erasure:{user.uid}", limit=PASSWORD_TRIES, seconds=300)
    if not user.check_password(password):
        raise Invalid({"password": [_("This is not your password.")]})


def _places_of(user: User) -> QuerySet[Person]:
    theirs = Q(user=user)
    # An unverified address may be somebody else's, and must not cancel their invitations.
    if user.verified_at:
        theirs |= Q(user=None, email=user.email)
    return Person.objects.filter(theirs)


def _anonymize(place: Person, user: User) -> None:
    with open_log(place.event.chain, actor=SYSTEM) as log:
        # Filtered again under the lock. The new number cancels the place's invitation link.
        still_theirs = _places_of(user).filter(pk=place.pk)
        if not still_theirs.update(
            user=None, name="", email="", invitation_number=F("invitation_number") + 1
        ):
            return
        Note.objects.filter(entry__chain=log.chain, entry__data__person=place.external_id).delete()
        # These repeat the notes about a judge word for word.
        Exclusion.objects.filter(judge=place).update(reason="")
        ExcludedSpan.objects.filter(judge=place).update(reason="")
        place.conflicts.update(reason="")
        place.certificates.all().delete()
        place.consents.all().delete()
        old_name, place.name = place.name, ""
        follow_rename(log, place, old_name)
        teams = [*place.teams.all(), *place.left_teams.all()]
        for member in place.memberships.all():
            vacate_seat(log, member)
        # A file may well be a CV, and those of a team with nobody left were this person's.
        delete_attachments(place.event.attachments.filter(team__in=teams, team__memberships=None))
        log.record(PLACE_ERASED, person=place.external_id)


def _end_sessions(user: User) -> None:
    """Delete the user's sessions, and those that hold their address for a sign-in code."""
    address = json.dumps(user.email)
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if (data := session.get_decoded()).get(SESSION_KEY) == str(user.pk)
        or address in json.dumps(data)
    ]
    Session.objects.filter(pk__in=theirs).delete()
