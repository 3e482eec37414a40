"""Ballots, verdicts and codes. None points at a person or gives the order of voting."""

import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from events.models import EventPart

# Votes by the project's external id.
Choices = dict[str, int]
# While voting is open, organizers' counts move only once so many ballots have changed.
BALLOTS_PER_STEP = 10
# The flag of a ballot from an archive that says nothing of flags.
UNCHECKED = "?"


def random_key() -> int:
    return secrets.randbits(63)


class Verdict(EventPart):
    """An organizer's decision on some ballots. Deleting it reverses it."""

    class Kind(models.TextChoices):
        VOID = "void", _("Voided")
        KEEP = "keep", _("Checked and kept")

    kind = models.CharField(_("decision"), max_length=4, choices=Kind)
    reason = models.CharField(_("reason"), max_length=1000)
    created_at = models.DateTimeField(_("decided"), default=timezone.now)

    class Meta(EventPart.Meta):
        default_related_name = "verdicts"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_kind_display()


class Ballot(EventPart):
    """One voter's choices. Its external id is the pseudonym that organizers see."""

    id = models.BigIntegerField(primary_key=True, default=random_key, editable=False)
    choices = models.JSONField(default=dict, blank=True)
    verdict = models.ForeignKey(Verdict, models.SET_NULL, null=True, blank=True)
    # In a restored event, which lacks the traits: a label shared by a cluster that was flagged.
    flag = models.CharField(max_length=64, blank=True)

    # The rest is never shown or exported. The texts are digests under the poll's secret.
    key = models.CharField(max_length=32, null=True, blank=True, unique=True)
    mailbox = models.CharField(max_length=32, null=True, blank=True, unique=True)
    family = models.CharField(max_length=32, blank=True)  # Shared by look-alike addresses.
    domain = models.CharField(max_length=32, blank=True)
    network = models.CharField(max_length=32, blank=True)  # Empty where it is not known.
    browser = models.CharField(max_length=32, blank=True)
    fresh = models.BooleanField(default=False)  # The account was made just before it voted.
    minute = models.PositiveIntegerField(null=True, blank=True)  # Of the last change, from 1970.
    # What it was at the counts' last step, if it has changed since.
    held_choices = models.JSONField(null=True, blank=True)
    held_minute = models.PositiveIntegerField(null=True, blank=True)

    class Meta(EventPart.Meta):
        default_related_name = "ballots"
        indexes = [
            models.Index(
                fields=["event"], condition=Q(held_choices__isnull=False), name="held_ballots"
            )
        ]

    def __str__(self) -> str:
        return self.external_id


class Code(models.Model):
    """A printed code. Spending it makes a ballot that does not know which code it came from."""

    event = models.ForeignKey("events.Event", models.CASCADE, related_name="codes")
    batch = models.PositiveIntegerField()
    text = models.CharField(max_length=12, unique=True)
    spent = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return "-".join([self.text[:4], self.text[4:8], self.text[8:]])
