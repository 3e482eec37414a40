"""One account per role. Their secrets are made on first start and kept in the data directory."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, open_log
from evenhand.core.errors import Conflict
from evenhand.core.hashing import sha256
from evenhand.core.secrets import get_or_create_secret
from events.accounts.services import TOKEN_PREFIX
from events.models import ApiToken, User

NAMES = {
    "admin": "Demo admin",
    "organizer": "Demo organizer",
    "judge_a": "Demo judge A",
    "judge_b": "Demo judge B",
    "participant": "Demo participant",
}
TOKEN_LIFE = timedelta(days=90)


@dataclass(frozen=True)
class DemoAccount:
    user: User
    password: str
    token: str


def demo_accounts() -> dict[str, DemoAccount]:
    return {role: _sign_in(role) for role in NAMES}


def _sign_in(role: str) -> DemoAccount:
    password = get_or_create_secret(settings.DATA_DIR / "demo" / f"{role}.password", size=12)
    token = TOKEN_PREFIX + get_or_create_secret(
        settings.DATA_DIR / "demo" / f"{role}.token", size=32
    )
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
                "expires_at": timezone.now() + TOKEN_LIFE,
            },
        )
        if fresh_secrets:
            user.set_password(password)
            user.save(update_fields=["password"])
    return DemoAccount(user, password, token)
