from django.db import models
from django.utils import timezone

from judging.models.rounds import Round
from judging.models.runs import RankingRun


class Meeting(models.Model):
    """A closed round's ranking, open to its judges for as long as this row exists."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="meeting")
    run = models.ForeignKey(RankingRun, models.CASCADE, related_name="+")
    opened_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.round)
