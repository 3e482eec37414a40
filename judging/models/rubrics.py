import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from evenhand.core.models import Immutable
from judging import engine

LEVEL = re.compile(r"^ *(\d{1,3}) *[:=.)-] *(.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Criterion:
    key: str
    label: str
    description: str = ""
    weight: float = 1.0
    low: int = 1
    high: int = 5
    levels: str = ""  # What each mark means: lines such as "5: It changes how people work".

    @property
    def meanings(self) -> dict[int, str]:
        return {int(mark): text.strip() for mark, text in LEVEL.findall(self.levels)}

    @property
    def marks(self) -> range:
        return range(self.low, self.high + 1)

    @property
    def heading(self) -> str:
        """Its column in a CSV: the key, which programs rely on, while that spells the label."""
        return (
            self.key
            if slugify(self.key.replace("_", " ")) == slugify(self.label) != ""
            else self.label
        )

    def for_engine(self) -> engine.Criterion:
        return engine.Criterion(self.key, self.weight, self.low, self.high)


class Rubric(Immutable):
    """One version of a round's criteria."""

    previous = models.OneToOneField("self", models.PROTECT, null=True, related_name="next")
    number = models.PositiveIntegerField(default=1)
    definition = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("rubric")
        default_permissions = ()

    def __str__(self) -> str:
        return ", ".join(f"{criterion.label} {share:.0f}%" for criterion, share in self.shares)

    @cached_property
    def criteria(self) -> list[Criterion]:
        return [Criterion(**criterion) for criterion in self.definition]

    @cached_property
    def shares(self) -> list[tuple[Criterion, float]]:
        """Each criterion with its weight in percent."""
        total = sum(criterion.weight for criterion in self.criteria)
        return [(criterion, 100 * criterion.weight / total) for criterion in self.criteria]

    def history(self) -> Iterator["Rubric"]:
        """Yield this version, and then each one before it."""
        version: Rubric | None = self
        while version:
            yield version
            version = version.previous

    def describe(self, marks: Mapping[str, int]) -> str:
        """Return the marks under their criteria's latest labels."""
        return ", ".join(f"{self._labels.get(key, key)} {mark}" for key, mark in marks.items())

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {c.key: c.label for version in [*self.history()][::-1] for c in version.criteria}

    def versions_that_meet_it(self) -> set[int]:
        """Return the keys of the versions whose complete reviews have every mark needed today."""
        return {v.pk for v in self.history() if self.is_met_by({c.key for c in v.criteria})}

    def is_met_by(self, marks: Container[str]) -> bool:
        return all(criterion.key in marks for criterion in self.criteria)

    def scores(self, marks: Sequence[Mapping[str, int]]) -> list[float | None]:
        """Return each review's weighted mean, or None if it marks none of these criteria."""
        reviews = [engine.Review("", "", given) for given in marks]
        scorable = [review for review in reviews if self._weighing.can_score(review)]
        scores = iter(self._weighing.scores(self._weighing.marks(scorable)).tolist())
        return [next(scores) if self._weighing.can_score(review) else None for review in reviews]

    @cached_property
    def _weighing(self) -> engine.Rubric:
        return engine.Rubric([criterion.for_engine() for criterion in self.criteria])
