import uuid
from typing import ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        """Django's `createsuperuser` command calls this."""
        from events.services.accounts import create_admin

        return create_admin(email=email, password=password)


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

    @property
    def actor(self) -> str:
        return f"user:{self.uid}"

    @property
    def may_sign_in(self) -> bool:
        return self.is_active and (settings.DEMO or not self.is_demo)

    @cached_property
    def is_staff(self) -> bool:
        """Whether the admin opens at all. Each view in it then checks the event."""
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


class OutgoingMail(models.Model):
    """A message until it is sent. Jobs are kept afterwards, so they hold only this row's id."""

    sender = models.TextField()
    recipient = models.TextField()
    content = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.recipient


class KeptAnswer(models.Model):
    """The answer to a write that carried an Idempotency-Key, for when it is sent again."""

    digest = models.CharField(max_length=64, primary_key=True)  # Of the caller and their key.
    # Answers hold tokens and links. This opens only with the key and the caller's credentials.
    sealed = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
