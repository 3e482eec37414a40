from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from evenhand.core.hashing import canonical_json, sha256
from evenhand.core.models import Immutable
from events.models import Prize
from judging.models import RankingRun, Round
from judging.models.budgets import MONEY, money_in_words
from submissions.models import Project, Team

MAX_REASON, MAX_WINNERS = 1000, 500


class Basis(models.TextChoices):
    SCORES = "scores", _("The judges' scores")
    PANEL = "panel", _("The panel's decision")
    VOTE = "vote", _("The community vote")


class Decision(models.Model):
    """What people have decided about a prize. The newest one for each prize stands."""

    class Kind(models.TextChoices):
        PANEL = "panel", _("The panel's decision")
        # These two only settle a close call, and lapse when the scores no longer make it.
        TIE = "tie", _("Chosen from a tie")
        ORDER = "order", _("The order of the scores")

    prize = models.ForeignKey(Prize, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TIE)
    # The ranking that was on show, and the prize as it then was.
    run = models.ForeignKey(
        RankingRun, models.SET_NULL, null=True, blank=True, related_name="decisions"
    )
    terms = models.CharField(max_length=60)
    winners = models.JSONField(blank=True)  # Projects' ids. None means that it is not awarded.
    chosen = models.JSONField(blank=True)  # The winners whom the scores had not made clear.
    reserves = models.JSONField(default=list, blank=True)  # For a winner who cannot have it.
    # For a budget: what each winner gets, as text by project, and who is next in line.
    amounts = models.JSONField(default=dict, blank=True)
    waitlist = models.JSONField(default=list, blank=True)
    by_sponsor = models.BooleanField(default=False)  # Through their link.
    reason = models.CharField(max_length=MAX_REASON, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.prize)


class Lottery(models.Model):
    """A draw among those at a budget's line. A prize has one, and once drawn it stays."""

    prize = models.OneToOneField(Prize, models.PROTECT, related_name="lottery")
    # Amounts as text, by project: those who are funded in any case, and those in the draw.
    ahead = models.JSONField(blank=True)
    pool = models.JSONField()
    fixed_at = models.DateTimeField(default=timezone.now)
    seed = models.CharField(max_length=64, blank=True)  # Empty until it is drawn.

    class Meta:
        verbose_name_plural = _("lotteries")
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.prize)

    @property
    def digest(self) -> str:
        return sha256(canonical_json({"ahead": self.ahead, "pool": self.pool}))

    @property
    def order(self) -> list[str]:
        """The pool as drawn. Anybody can repeat it from the seed."""
        return sorted(self.pool, key=lambda id: sha256(f"{self.seed} {id}")) if self.seed else []


class Publication(Immutable):
    """One version of a round's ranking and of the prizes that go with it. Earlier ones stay."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="publications", db_index=False)
    number = models.PositiveIntegerField()
    run = models.ForeignKey(RankingRun, models.PROTECT, related_name="publications")
    published_at = models.DateTimeField(default=timezone.now)
    reason = models.CharField(max_length=MAX_REASON, blank=True)  # Why it corrects the one before.
    only_adds = models.BooleanField(default=False)  # It takes back nothing that was public.
    finalists = models.JSONField(default=list, blank=True)  # Projects' ids, for a round to come.
    # The ids of the projects that wait for a budget. Each team is told only of its own.
    waitlist = models.JSONField(default=list, blank=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="version_once")]

    def __str__(self) -> str:
        return gettext("Version %d") % self.number

    @property
    def is_correction(self) -> bool:
        return self.number > 1 and not self.only_adds


class Award(Immutable):
    """A prize as it was published. Without a project, it says that the prize was not awarded."""

    publication = models.ForeignKey(Publication, models.PROTECT, related_name="awards")
    prize = models.ForeignKey(Prize, models.PROTECT, related_name="awards")
    project = models.ForeignKey(
        Project, models.PROTECT, null=True, blank=True, related_name="awards"
    )
    prize_name = models.CharField(max_length=200)
    title = models.CharField(max_length=200, blank=True)
    basis = models.CharField(max_length=10, choices=Basis, default=Basis.SCORES)
    by_sponsor = models.BooleanField(default=False)  # The panel was the prize's sponsor.
    amount = models.DecimalField(null=True, blank=True, **MONEY)  # From a budget.
    currency = models.CharField(max_length=10, blank=True)
    shared = models.BooleanField(default=False)
    close = models.BooleanField(default=False)  # The scores could not tell it from a rival.
    reason = models.CharField(max_length=MAX_REASON, blank=True)

    class Meta:
        verbose_name = _("award")
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.prize_name}: {self.title}"

    @property
    def round(self) -> Round | None:
        """The round with whose results it came. The vote's prizes have none."""
        return None if self.basis == Basis.VOTE else self.publication.round

    @property
    def amount_in_words(self) -> str:
        return money_in_words(self.amount, self.currency) if self.amount else ""

    @property
    def settles_budget(self) -> bool:
        """Whether it is a grant, or says that its budget went to nobody."""
        return bool(self.amount) or (not self.project_id and hasattr(self.prize, "budget"))

    @property
    def remark(self) -> str:
        """What a reader should know about how it was won."""
        if self.basis != Basis.SCORES:
            narrow = gettext("its lead could be chance") if self.close else ""
            return gettext("shared") if self.shared else narrow
        if self.shared:
            return gettext("shared after a tie")
        if self.reason:
            return gettext("chosen from a tie")
        return gettext("a close call") if self.close else ""

    @property
    def is_settled(self) -> bool:
        """False while its round is reopened."""
        return self.round is None or self.round.published_at is not None


class Scorecard(Immutable):
    """What a team learns about its entry from one ranking."""

    publication = models.ForeignKey(Publication, models.PROTECT, related_name="scorecards")
    project = models.ForeignKey(Project, models.PROTECT, related_name="scorecards")
    ranked_as = models.CharField(max_length=64)  # Another copy's id, for a duplicate.
    criteria = models.JSONField()
    feedback = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.project} ({self.publication})"


class Disclosure(models.Model):
    """The organizers' acknowledgement that one of them is on a team. The results say so."""

    team = models.OneToOneField(Team, models.CASCADE, related_name="disclosure")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.team)
