import secrets
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from evenhand.core.models import Closable, Immutable
from events.models import Event, Prize
from submissions.models import Project

MAX_BUDGET = 100


def new_secret() -> str:
    return secrets.token_hex(16)


class Poll(Closable):
    """An event's community vote."""

    class Mode(models.TextChoices):
        EMAIL = "email", _("A verified email address")
        PARTICIPANTS = "participants", _("Participants only")
        CODE = "code", _("A printed single-use code")
        ACCOUNT = "account", _("An account")
        LINK = "link", _("Anyone with the link")

    CANNOT_STOP = {
        Mode.EMAIL: _("It cannot stop somebody who has several mailboxes, or a whole domain."),
        Mode.PARTICIPANTS: _("It cannot stop people who registered twice, or who trade votes."),
        Mode.CODE: _(
            "It cannot stop somebody who takes several slips, or who signs out to vote for their "
            "own team."
        ),
        Mode.ACCOUNT: _("It cannot stop somebody who signs up again with a made-up address."),
        Mode.LINK: _(
            "It cannot stop anybody from voting again, or for their own team, in a private window."
        ),
    }

    class Method(models.TextChoices):
        FIXED = "fixed", _("A fixed number of votes, at most one for each project")
        QUADRATIC = "quadratic", _("Quadratic: n votes for one project cost n² credits")

    event = models.OneToOneField(Event, models.CASCADE, related_name="poll")
    mode = models.CharField(_("who votes"), max_length=12, choices=Mode)
    method = models.CharField(_("ballot"), max_length=10, choices=Method, default=Method.FIXED)
    budget = models.PositiveSmallIntegerField(
        _("votes or credits for each voter"),
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_BUDGET)],
    )
    opens_at = models.DateTimeField(
        _("voting opens"),
        null=True,
        blank=True,
        help_text=_("Leave empty to open with the gallery. It never opens before that."),
    )
    closes_at = models.DateTimeField(_("voting closes"))
    domains = models.CharField(
        _("allowed mail domains"),
        max_length=1000,
        blank=True,
        validators=[
            RegexValidator(
                r"^([\w-]+(\.[\w-]+)+( |\Z))+\Z", _("Write them like uni.example firm.example.")
            )
        ],
        help_text=_("Only with a verified address. Subdomains count. Empty allows any."),
    )
    # Whether a prize is shared where a lead could be chance.
    share_narrow = models.BooleanField(default=False, editable=False)
    # Every ballot's key and traits are digests under this. Sealing replaces it.
    secret = models.CharField(max_length=32, default=new_secret, editable=False)
    # From then on no ballot can change, or be found from an address or an account.
    sealed_at = models.DateTimeField(null=True, blank=True, editable=False)
    # Counts changes of ballots, which the audit log does not record, for caches to expire by.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # How often the closing time was moved when ballots had been cast. The results say so.
    moves = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("community vote")
        default_permissions = ()
        constraints = [
            models.CheckConstraint(
                condition=Q(opens_at=None) | Q(opens_at__lt=F("closes_at")),
                name="voting_opens_before_it_closes",
                violation_error_message=_("Voting has to open before it closes."),
            )
        ]

    def __str__(self) -> str:
        return gettext("Community vote")

    @property
    def starts_at(self) -> datetime | None:
        gallery = None if self.event.early_gallery else self.event.submissions_close
        return max(filter(None, [self.opens_at, gallery]), default=None)

    @property
    def has_opened(self) -> bool:
        return (self.starts_at or timezone.now()) <= timezone.now()

    @property
    def has_closed(self) -> bool:
        return bool(self.sealed_at) or self.is_past_close

    @property
    def is_open(self) -> bool:
        return self.has_opened and not self.has_closed

    @property
    def cannot_stop(self) -> str:
        return str(self.CANNOT_STOP[self.Mode(self.mode)])

    @property
    def shuts_out(self) -> str:
        """Say whom the vote would admit in vain, because the entries are hidden from them."""
        if self.event.entries_visibility == Event.EntriesVisibility.JUDGES:
            return gettext(
                "A ballot lists every entry, and only organizers see them all, so nobody else can "
                "vote. To hold a vote, change who sees the entries under Details."
            )
        if self.event.entries_are_public or self.mode == self.Mode.PARTICIPANTS:
            return ""
        return gettext(
            "A ballot lists every entry, and the entries are not public, so outsiders cannot "
            "vote. Keep the vote to participants, or change who sees the entries under Details."
        )

    @property
    def is_quadratic(self) -> bool:
        return self.method == self.Method.QUADRATIC

    def digest(self, kind: str, value: Any) -> str:
        """Return a keyed digest, which tells values apart within this vote and nothing more."""
        secret = settings.SECRET_KEY + self.secret
        return salted_hmac(kind, str(value), secret, algorithm="sha256").hexdigest()[:32]


class PublishedTally(Immutable):
    """One published version of the tally. Earlier versions stay."""

    poll = models.ForeignKey(Poll, models.CASCADE, related_name="tallies", db_index=False)
    number = models.PositiveIntegerField()
    published_at = models.DateTimeField(default=timezone.now)
    reason = models.CharField(max_length=1000, blank=True)  # Why it replaces the one before.
    ballots = models.PositiveIntegerField()
    voided = models.PositiveIntegerField()
    standings = models.JSONField(blank=True)  # Rows of voting.counting.ProjectVotes.

    class Meta:
        db_table = "voting_outcome"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["poll", "number"], name="outcome_once")]

    def __str__(self) -> str:
        return gettext("Version %d") % self.number


class WinQuerySet(models.QuerySet["Win"]):
    def current(self) -> "WinQuerySet":
        """Return the wins of each vote's newest version."""
        newer = PublishedTally.objects.filter(
            poll=OuterRef("outcome__poll"), number__gt=OuterRef("outcome__number")
        )
        return self.exclude(Exists(newer))


class Win(Immutable):
    """A people's-choice prize, as it was published."""

    outcome = models.ForeignKey(PublishedTally, models.CASCADE, related_name="wins")
    prize = models.ForeignKey(Prize, models.PROTECT, related_name="wins")
    project = models.ForeignKey(Project, models.PROTECT, related_name="wins")
    prize_name = models.CharField(max_length=200)
    title = models.CharField(max_length=200)
    shared = models.BooleanField(default=False)
    narrow = models.BooleanField(default=False)  # Its lead over the first loser could be chance.

    objects = WinQuerySet.as_manager()

    class Meta:
        verbose_name = _("award")
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.prize_name}: {self.title}"
