"""The demo's accounts and their roles. Their secrets are made once, in the data directory."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, F, Q
from django.utils import timezone

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, open_log
from evenhand.core.errors import Conflict
from evenhand.core.hashing import sha256
from evenhand.core.secrets import get_or_create_secret
from events.access import Access, Permission
from events.accounts.services import TOKEN_PREFIX
from events.models import ApiToken, Event, Person, Role, User
from events.services.people import add_person, claim_place

NAMES = {
    "admin": "Demo admin",
    "organizer": "Demo organizer",
    "judge_a": "Demo judge A",
    "judge_b": "Demo judge B",
    "participant": "Demo participant",
}
ROLES = {
    "organizer": Role.ORGANIZER,
    "judge_a": Role.JUDGE,
    "judge_b": Role.JUDGE,
    "participant": Role.PARTICIPANT,
}
TOKEN_LIFETIME = timedelta(days=90)


@dataclass(frozen=True)
class DemoAccount:
    user: User
    password: str
    token: str


def demo_accounts() -> dict[str, DemoAccount]:
    return {role: _set_up_account(role) for role in NAMES}


def _set_up_account(role: str) -> DemoAccount:
    folder = settings.DATA_DIR / "demo"
    password = get_or_create_secret(folder / f"{role}.password", size=12)
    token = TOKEN_PREFIX + get_or_create_secret(folder / f"{role}.token", size=32)
    email = f"{role.replace('_', '-')}@demo.example"
    with open_log(SITE_CHAIN, actor=OPERATOR) as log:
        user = User.objects.filter(email=email).first()
        if user is None:
            user = User(email=email, name=NAMES[role], is_demo=True, is_superuser=role == "admin")
            user.set_unusable_password()
            User.objects.create_account(log, user)
        if not user.is_demo:
            raise Conflict(f"The demo needs the address {email}, but a real account has it.")
        _token, fresh_secrets = user.tokens.update_or_create(
            digest=sha256(token),
            defaults={
                "name": "Demo",
                "scope": ApiToken.Scope.WRITE,
                "expires_at": timezone.now() + TOKEN_LIFETIME,
            },
        )
        if fresh_secrets:
            user.set_password(password)
            user.save(update_fields=["password"])
    return DemoAccount(user, password, token)


def assign_roles(event: Event, accounts: Mapping[str, DemoAccount]) -> dict[str, Person]:
    """Give each account a place in the event, from among its own people where it has some."""
    operator = Access.for_operator(event)
    places: dict[str, Person] = {}
    with operator.writing(Permission.MANAGE) as log:
        for part, role in ROLES.items():
            user = accounts[part].user
            place = (
                event.people.filter(Q(user=user) | Q(email=user.email)).first()
                or _unclaimed_place(event, role, beside=places.get("judge_a"))
                or add_person(operator, role=role, email=user.email, name=user.name)
            )
            places[part] = claim_place(log, place, user)
    return places


def _unclaimed_place(event: Event, role: Role, *, beside: Person | None) -> Person | None:
    free = event.people.filter(role=role, user=None).order_by("pk")
    if role != Role.JUDGE:
        return free.first()
    # The busiest judge has the most to show, and the second should be a peer in the same track.
    reachable = Count("reviews", filter=Q(reviews__project__track=F("tracks")), distinct=True)
    busiest = free.alias(work=reachable).order_by("-work", "pk")
    peers = free.filter(tracks__in=beside.tracks.all()) if beside else free
    return busiest.filter(pk__in=peers).first() or busiest.first()
