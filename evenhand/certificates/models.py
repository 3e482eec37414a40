from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from audit.models import SignedRow
from evenhand.core.models import Immutable
from evenhand.results.models import Publication
from events.models import Event, EventPart, Person, Prize
from submissions.models import Project


def new_code() -> str:
    """Return a random code of 99 bits, without the characters that look alike on paper."""
    return get_random_string(20, "abcdefghjkmnpqrstuvwxyz23456789")


class Certificate(EventPart, SignedRow):
    """A signed record of taking part, winning or judging, with columns to find and end it."""

    class Kind(models.TextChoices):
        PARTICIPANT = "participant", _("Participant")
        WINNER = "winner", _("Winner")
        JUDGE = "judge", _("Judge")

    class Ending(models.TextChoices):
        REVOKED = "revoked", _("Revoked by the organizers")
        REPLACED = "replaced", _("Replaced by a corrected certificate")
        LAPSED = "lapsed", _("No longer borne out by the results")

    # Its address. Whoever knows it can read the certificate, so logs use `external_id`.
    code = models.SlugField(max_length=20, unique=True, default=new_code, editable=False)
    kind = models.CharField(_("kind"), max_length=12, choices=Kind)
    name = models.CharField(_("name"), max_length=200)
    # Without a person, it is made out to a team whose members are not on record.
    person = models.ForeignKey(Person, models.CASCADE, null=True, blank=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True)
    prize = models.ForeignKey(Prize, models.CASCADE, null=True, blank=True)
    issued_at = models.DateTimeField(_("issued"), default=timezone.now)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    reason = models.CharField(_("reason"), max_length=1000, blank=True)  # For revoking it.

    class Meta(EventPart.Meta):
        verbose_name = _("certificate")
        default_related_name = "certificates"
        indexes = [models.Index(fields=["event", "id"], name="certificate_list")]
        constraints = [
            *EventPart.Meta.constraints,
            models.CheckConstraint(
                condition=Q(kind="participant", project__isnull=False, prize=None)
                | Q(kind="winner", project__isnull=False, prize__isnull=False)
                | Q(kind="judge", person__isnull=False, project=None, prize=None),
                name="certificate_names_what_it_is_for",
            ),
            models.CheckConstraint(
                condition=Q(ending="", ended_at=None) | (~Q(ending="") & ~Q(ended_at=None)),
                name="an_ended_certificate_says_when",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("certificate", args=[self.code])

    @property
    def url(self) -> str:
        return settings.BASE_URL + self.get_absolute_url()


class Issuance(models.Model):
    """The progress of the latest pass of issuing over an event's projects and judges."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="issuance")
    send_mail = models.BooleanField(default=False)
    total = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0)
    issued = models.PositiveIntegerField(default=0)
    ended = models.PositiveIntegerField(default=0)
    nameless = models.PositiveIntegerField(default=0)
    last_project = models.BigIntegerField(default=0)
    last_judge = models.BigIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.done} / {self.total}"


class SignedResults(Immutable, SignedRow):
    publication = models.OneToOneField(
        Publication, models.PROTECT, primary_key=True, related_name="signed_results"
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.publication)
