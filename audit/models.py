from datetime import UTC

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audit.signatures import Signed, key_id
from evenhand.core.hashing import canonical_json, sha256

SITE_CHAIN = "site"
GENESIS = "0" * 64


class Chain(models.Model):
    """The head of one log. Writers lock this row, and it shows when the log's end is cut off."""

    key = models.CharField(max_length=40, primary_key=True)
    length = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64, default=GENESIS)

    def __str__(self) -> str:
        return self.key


class Entry(models.Model):
    """One write or refusal. It holds opaque ids only, so that people can be erased."""

    chain = models.ForeignKey(Chain, models.PROTECT, related_name="entries", db_index=False)
    number = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    actor = models.CharField(max_length=80)
    action = models.CharField(max_length=60)
    data = models.JSONField()
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        constraints = [
            models.UniqueConstraint(fields=["chain", "number"], name="chain_has_no_fork")
        ]

    def __str__(self) -> str:
        return f"{self.number}: {self.action}"

    def expected_hash(self) -> str:
        at = self.at.astimezone(UTC).isoformat(timespec="microseconds")
        content = [self.chain_id, self.number, at, self.actor, self.action, self.data]
        return sha256(self.previous + canonical_json(content))


class Note(models.Model):
    """An entry's free text. The chain holds only its hash, so it can be erased but not altered."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="note")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Counter(models.Model):
    """How often something happened in the current window of a rate limit."""

    key = models.CharField(max_length=200, primary_key=True)
    period = models.BigIntegerField()
    hits = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.key


class SigningKey(models.Model):
    """One of this installation's own keys. Nothing that is imported may ever add a row here."""

    public_key = models.CharField(max_length=44, primary_key=True)
    # With SECRET_KEY this gives the private key. Retiring the key empties it.
    salt = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        ordering = ["-created_at"]
        constraints = [
            models.CheckConstraint(
                condition=Q(retired_at=None) | Q(salt=""), name="a_retired_key_cannot_sign"
            )
        ]

    def __str__(self) -> str:
        return self.id

    @property
    def id(self) -> str:
        return key_id(self.public_key)


class SignedRow(models.Model):
    """A row with the exact bytes that were signed, and the key that signed them."""

    record = models.TextField()
    signature = models.CharField(max_length=88)
    public_key = models.CharField(max_length=44)

    class Meta:
        abstract = True

    @property
    def signed(self) -> Signed:
        return Signed(self.record, self.signature, self.public_key)
