from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from judging.models.rounds import Round


class RankingRun(models.Model):
    """A ranking, with everything needed to compute it again elsewhere.

    Both documents are canonical JSON kept as text, because a JSON column would respell them and
    they would no longer match their hashes.
    """

    class State(models.TextChoices):
        PENDING = "pending", _("Being computed")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    round = models.ForeignKey(Round, models.PROTECT, related_name="runs", db_index=False)
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    created_at = models.DateTimeField(default=timezone.now)
    inputs = models.TextField()
    inputs_hash = models.CharField(max_length=64)
    result = models.TextField(blank=True)
    result_hash = models.CharField(max_length=64, blank=True)

    class Meta:
        verbose_name = _("ranking run")
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["round", "number"], name="run_number_once"),
            models.UniqueConstraint(fields=["round", "inputs_hash"], name="one_run_per_input"),
        ]

    def __str__(self) -> str:
        return gettext("Ranking %d") % self.number

    @property
    def is_done(self) -> bool:
        return self.state == self.State.DONE
