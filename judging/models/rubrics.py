from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import asdict

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from evenhand.core.models import Immutable
from judging import engine
from judging.models.criteria import Criterion, plain_number


class Rubric(Immutable):
    """One version of a round's criteria."""

    previous = models.OneToOneField("self", models.PROTECT, null=True, related_name="next")
    number = models.PositiveIntegerField(default=1)
    definition = models.JSONField()
    points = models.BooleanField(_("add the marks up as points"), default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("rubric")
        default_permissions = ()

    def __str__(self) -> str:
        return ", ".join(
            f"{c.label} {self.worth(c)}"
            + (f" ({gettext('lower is better')})" if c.lower_is_better else "")
            for c in self.counted
        )

    @classmethod
    def of(cls, items: Sequence[Criterion], *, points: bool = False) -> "Rubric":
        """Return an unsaved first version."""
        return cls(definition=[asdict(item) for item in items], points=points)

    @cached_property
    def items(self) -> list[Criterion]:
        """The whole form, in its order."""
        return [Criterion(**item) for item in self.definition]

    @cached_property
    def criteria(self) -> list[Criterion]:
        """The items that take a mark. A review needs them all."""
        return [item for item in self.items if item.is_mark]

    @cached_property
    def questions(self) -> list[Criterion]:
        """The items that take an answer. A judge may leave any of them open."""
        return [item for item in self.items if not item.is_mark]

    @cached_property
    def counted(self) -> list[Criterion]:
        return [item for item in self.items if item.counts]

    @cached_property
    def shares(self) -> list[tuple[Criterion, float]]:
        """Each criterion that counts, with its part of the score in percent."""
        weights = [c.for_engine().pull(points=self.points) for c in self.counted]
        return [(c, 100 * w / sum(weights)) for c, w in zip(self.counted, weights, strict=True)]

    @property
    def worths(self) -> list[tuple[Criterion, str]]:
        return [(criterion, self.worth(criterion)) for criterion in self.counted]

    def hint(self, item: Criterion) -> str:
        """Return what can be given, and by what a rubric of points multiplies it."""
        is_multiplied = self.points and item.weight not in (0, 1)
        return (
            f"{item.hint}, \N{MULTIPLICATION SIGN} {item.weight:g}" if is_multiplied else item.hint
        )

    def worth(self, item: Criterion) -> str:
        """Return what the item is worth: "25%", "20 points", or that it does not count."""
        if not item.counts:
            return gettext("not counted")
        if not self.points:
            return f"{dict(self.shares)[item]:.0f}%"
        most = plain_number(item.weight * (item.high if item.high > 0 else item.low))
        return ngettext("%s point", "%s points", 1 if most == 1 else 2) % most

    @property
    def out_of(self) -> float | None:
        """The best score, unless scores are plain means that speak for themselves."""
        return self._weighing.out_of

    @property
    def asks_for_feedback(self) -> bool:
        """Whether it has a written answer of its own for the team."""
        return any(item.for_team and not item.options for item in self.questions)

    def history(self) -> Iterator["Rubric"]:
        """Yield this version, and then each one before it."""
        version: Rubric | None = self
        while version:
            yield version
            version = version.previous

    def describe(self, marks: Mapping[str, float]) -> str:
        """Return the marks under their criteria's latest labels."""
        known = self.all_items
        return ", ".join(f"{known[k].label if k in known else k} {m}" for k, m in marks.items())

    def describe_answers(self, answers: Mapping[str, str]) -> list[tuple[str, str]]:
        """Return each question's latest label with its answer, in the order of the form."""
        return [
            (item.label, item.options.get(answers[key], answers[key]))
            for key, item in (self.all_items.items() if answers else ())
            if key in answers
        ]

    @cached_property
    def all_items(self) -> dict[str, Criterion]:
        """Every item up to this version, as it last was, by key. Those removed come last."""
        found: dict[str, Criterion] = {}
        for version in self.history():
            found |= {item.key: item for item in version.items if item.key not in found}
        return found

    def versions_that_meet_it(self) -> set[int]:
        """Return the keys of the versions whose complete reviews have every mark needed today."""
        return {v.pk for v in self.history() if self.is_met_by({c.key for c in v.criteria})}

    def is_met_by(self, marks: Container[str]) -> bool:
        return all(criterion.key in marks for criterion in self.criteria)

    def scores(self, marks: Sequence[Mapping[str, float]]) -> list[float | None]:
        """Return each review's weighted mean or total, or None if it has no mark that counts."""
        reviews = [engine.Review("", "", given) for given in marks]
        scorable = [review for review in reviews if self._weighing.can_score(review)]
        scores = iter(self._weighing.scores(self._weighing.marks(scorable)).tolist())
        return [next(scores) if self._weighing.can_score(review) else None for review in reviews]

    @cached_property
    def _weighing(self) -> engine.Rubric:
        return engine.Rubric(
            [criterion.for_engine() for criterion in self.counted], points=self.points
        )
