from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from evenhand.core.errors import NotFound
from events.access import Viewer, require_account, require_admin
from events.models import ApiToken, Event, Person, User
from events.selectors import managed_events


def own_places(viewer: Viewer) -> QuerySet[Person]:
    places = require_account(viewer).places.select_related("event")
    return places.order_by("-event__submissions_close", "pk")


def own_events(viewer: Viewer) -> QuerySet[Event]:
    """Return the events in which the viewer has a place, or which they run as a site admin."""
    own = Q(pk__in=own_places(viewer).values("event")) | Q(pk__in=managed_events(viewer))
    return Event.objects.filter(own).order_by("-submissions_close", "pk")


def own_tokens(viewer: Viewer) -> QuerySet[ApiToken]:
    return require_account(viewer).tokens.select_related("event").order_by("-pk")


def accounts(viewer: Viewer) -> QuerySet[User]:
    admin = require_admin(viewer)
    return User.objects.filter(is_demo=True) if admin.is_demo else User.objects.all()


def account_at(email: str) -> User:
    """Return the account with this address, for the operator's commands."""
    user = User.objects.filter(email=email.strip().lower()).first()
    if user is None:
        raise NotFound(_("No account has the address %s.") % email)
    return user
