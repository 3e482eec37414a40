import uuid
from typing import ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from audit.models import SITE_CHAIN
from audit.services import OPERATOR, Log, open_log
from evenhand.core.models import validate
from events.accounts import actions


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def create_account(self, log: Log, user: "User") -> "User":
        """Validate and store a new account, and record it in the site's log."""
        validate(user)
        user.save()
        log.record(actions.ACCOUNT_CREATED, account=str(user.uid))
        if user.is_superuser:
            log.record(actions.ADMIN_MADE, account=str(user.uid))
        return user

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        """Create a site admin, for Django's `createsuperuser` command."""
        admin = self.model(email=email, password=make_password(password), is_superuser=True)
        with open_log(SITE_CHAIN, actor=OPERATOR) as log:
            return self.create_account(log, admin)


class User(AbstractBaseUser, PermissionsMixin):
    # What the audit log knows a user by.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    email = models.EmailField(_("email address"), unique=True)
    name = models.CharField(_("name"), max_length=200, blank=True)
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("Untick to stop all sign-ins and API tokens.")
    )
    is_superuser = models.BooleanField(
        _("site admin"), default=False, help_text=_("Runs every event and manages accounts.")
    )
    is_demo = models.BooleanField(_("demo account"), default=False, editable=False)
    joined_at = models.DateTimeField(_("joined"), default=timezone.now, editable=False)
    # When the holder showed that they read this address's mail. Until then it claims nothing.
    verified_at = models.DateTimeField(_("address verified"), null=True, editable=False)
    # Whether allauth holds an authenticator for it. Here, asking costs a request no query.
    has_second_factor = models.BooleanField(
        _("second factor"), db_default=False, default=False, editable=False
    )
    # Raising it ends the account's sessions, and sign-ins that are under way.
    session_number = models.PositiveIntegerField(db_default=0, default=0, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"

    class Meta:
        verbose_name = _("account")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(email=Lower("email")), name="user_email_is_lower_case"
            )
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def clean(self) -> None:
        self.email = self.email.lower()

    def get_session_auth_hash(self) -> str:
        digest = super().get_session_auth_hash()
        return f"{digest}:{self.session_number}" if self.session_number else digest

    @property
    def actor(self) -> str:
        return f"user:{self.uid}"

    @property
    def may_sign_in(self) -> bool:
        return self.is_active and (settings.DEMO or not self.is_demo)

    @property
    def needs_second_factor(self) -> bool:
        """Return whether the account has to set one up before it may organize."""
        return settings.REQUIRE_SECOND_FACTOR and not (self.has_second_factor or self.is_demo)

    @cached_property
    def is_staff(self) -> bool:
        """Return whether the admin opens at all. Each view in it then checks the event."""
        grants = self.eventgrant_set.filter(permission__codename="manage_event")
        return self.is_superuser or grants.exists()


class ApiToken(models.Model):
    class Scope(models.TextChoices):
        READ = "read", _("Read only")
        WRITE = "write", _("Read and write")

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    scope = models.CharField(_("scope"), max_length=10, choices=Scope, default=Scope.READ)
    # If set, the token opens this event and nothing else.
    event = models.ForeignKey("events.Event", models.CASCADE, null=True, related_name="+")
    # The token that issued this one, which therefore goes when that is revoked.
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()
