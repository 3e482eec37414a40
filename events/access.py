"""Who may do what. Every page, admin view, API operation and service asks here."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from uuid import uuid4

from django.contrib.auth.models import AnonymousUser
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from audit.actions import Audience
from audit.services import OPERATOR, VISITOR, Log, open_log
from evenhand.core.errors import Closed, Forbidden, Hidden, Refusal, SecondFactorNeeded
from evenhand.core.prepared import first, prepared
from evenhand.core.text import name_some
from events.cache import last_change_hash
from events.models import Event, EventGrant, Person, User

Viewer = User | AnonymousUser


class Permission(StrEnum):
    """Permissions within an event. All but VIEW are django-guardian grants of the same name."""

    VIEW = "view_event"
    ENTER = "enter_event"
    JUDGE = "judge_event"
    MANAGE = "manage_event"


@dataclass(frozen=True)
class Access:
    """What one viewer may do in one event, as of this request."""

    event: Event
    actor: str
    permissions: frozenset[Permission]
    user: User | None = None
    person: Person | None = None
    # Such a token gets no link or code that lets its holder in, as they could then write.
    by_read_token: bool = False
    # An organizer who is without their rights until they set up a second factor.
    needs_second_factor: bool = False
    warnings: list[str] = field(default_factory=list, init=False, compare=False)

    @classmethod
    def for_operator(cls, event: Event, *, actor: str = OPERATOR) -> "Access":
        return cls(event, actor, frozenset({Permission.VIEW, Permission.MANAGE}))

    @property
    def manages(self) -> bool:
        return Permission.MANAGE in self.permissions

    @property
    def judges(self) -> bool:
        return Permission.JUDGE in self.permissions

    @property
    def enters(self) -> bool:
        return Permission.ENTER in self.permissions

    @property
    def sees_entries(self) -> bool:
        """Whether all the entries are for this viewer, once the gallery is open.

        Without it, a team still has its own, and a judge those that `judging.access` gives them.
        """
        match self.event.entries_visibility:
            case Event.EntriesVisibility.PUBLIC:
                return True
            case Event.EntriesVisibility.PARTICIPANTS if self.enters or self.judges:
                return True
        return self.manages

    @property
    def results_detail(self) -> str:
        """How far down the viewer sees a ranking. A table lists entries, so it needs those too."""
        return self.event.results_detail if self.sees_entries else Event.ResultsDetail.WINNERS

    @cached_property
    def public_change(self) -> str | None:
        """The hash of the last entry that changed a public page, as this request first saw it."""
        return last_change_hash(self.event, Audience.PUBLIC)

    @cached_property
    def cache_version(self) -> str:
        """Return a cache key that changes whenever the event's public pages may."""
        event = self.event
        # The event was read before the log, so what hides things has to be part of the name.
        change = self.public_change or uuid4()
        state = [event.slug, event.has_closed(), event.gallery_is_open, event.hides_teams]
        state += [self.sees_entries, event.results_detail]
        return f"{change} {state}"

    def require(self, *any_of: Permission) -> None:
        if self.permissions.isdisjoint(any_of):
            if self.needs_second_factor:
                raise SecondFactorNeeded
            raise _refusal(any_of)

    def require_entries(self) -> None:
        self.require(Permission.VIEW)
        if not self.sees_entries:
            raise Hidden(self.event.entries_notice, code="entries_hidden")

    def require_writable(self, *any_of: Permission) -> None:
        self.require(*any_of)
        require_unarchived(self.event)

    def member(self, permission: Permission) -> Person:
        """Return the viewer's own place in the event, provided that it has this permission."""
        self.require(permission)
        if self.person is None:
            raise Forbidden
        return self.person

    def warn(self, consequence: str) -> None:
        """Say what a write does, so that a page can ask first: see `events.web.confirmation`."""
        self.warnings.append(consequence)

    def warn_of(self, consequence: StrOrPromise, affected: Iterable[object]) -> None:
        """Warn with the number and names of those affected, if there are any."""
        if names := list(affected):
            self.warn(f"{consequence} ({len(names)}): {name_some(names)}.")

    @contextmanager
    def writing(self, *any_of: Permission) -> Iterator[Log]:
        """Check the permission, then hold the event's lock for one audited transaction."""
        self.require_writable(*any_of)
        with open_log(self.event.chain, actor=self.actor) as log:
            yield log


def authorize(viewer: Viewer, slug: str, *any_of: Permission) -> Access:
    """Return the viewer's access, or refuse. A hidden event and an absent one look the same."""
    access = access_to(viewer, slug)
    if access is None:
        raise _refusal(any_of)
    access.require(*any_of)
    return access


def access_to(viewer: Viewer, slug: str) -> Access | None:
    user = viewer if viewer.is_authenticated else None
    person = first(_places(user.pk, slug)) if user else None
    event = person.event if person else first(_events(slug))
    if event is None:
        return None
    permissions = set()
    if user and (event.is_demo or not user.is_demo):
        if granted := person and vars(person)["granted"]:
            permissions.add(Permission(granted))
        if user.is_superuser:
            permissions.add(Permission.MANAGE)
    withheld = bool(user and user.needs_second_factor and Permission.MANAGE in permissions)
    if withheld:
        permissions.remove(Permission.MANAGE)
    if permissions or event.visibility != Event.Visibility.DRAFT:
        permissions.add(Permission.VIEW)
    actor = f"person:{person.external_id}" if person else actor_of(viewer)
    return Access(event, actor, frozenset(permissions), user, person, needs_second_factor=withheld)


def require_unarchived(event: Event) -> None:
    if event.archived_at:
        raise Closed(_("This event is archived, so nothing in it can change."), code="archived")


def actor_of(viewer: Viewer) -> str:
    return viewer.actor if viewer.is_authenticated else VISITOR


def require_account(viewer: Viewer) -> User:
    if not viewer.is_authenticated:
        raise Forbidden
    return viewer


def require_admin(viewer: Viewer) -> User:
    user = require_account(viewer)
    if not user.is_superuser:
        raise Forbidden
    return require_organizer(user)


def require_organizer(viewer: Viewer) -> User:
    """Return the viewer, provided that they may organize at least one event."""
    user = require_account(viewer)
    if not user.is_staff:
        raise Forbidden
    if user.needs_second_factor:
        raise SecondFactorNeeded
    return user


@prepared
def _places(user_id: int, slug: str) -> QuerySet[Person]:
    # One query in place of guardian's two per check: a person has one role, so one grant.
    grant = EventGrant.objects.filter(user=user_id, content_object=OuterRef("event"))
    places = Person.objects.filter(user=user_id, event__slug=slug).select_related("event")
    return places.annotate(granted=Subquery(grant.values("permission__codename")[:1]))


@prepared
def _events(slug: str) -> QuerySet[Event]:
    return Event.objects.filter(slug=slug)


def _refusal(any_of: tuple[Permission, ...]) -> Refusal:
    return Hidden() if Permission.VIEW in any_of else Forbidden()
