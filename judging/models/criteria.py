"""One item of a rubric: a mark to give, or a question to answer."""

import re
from dataclasses import dataclass
from typing import Literal

from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from evenhand.core.text import fold
from judging import engine

LEVEL = re.compile(r"^ *(-?\d{1,7}(?:\.\d\d?)?) *[:=.)-] *(.+)$", re.MULTILINE)
LARGEST_MARK = 1_000_000
Kind = Literal["number", "yes_no", "choice", "text"]
KINDS = {
    "number": _("A mark"),
    "yes_no": _("Yes or no"),
    "choice": _("A choice"),
    "text": _("A written answer"),
}


def plain_number(number: float) -> float:
    """Return a whole number as an integer, and any other without the noise of binary fractions."""
    rounded = round(float(number), 9)
    return int(rounded) if rounded.is_integer() else rounded


def _hundredths(number: float) -> int | None:
    """Return the number in hundredths, or None if no scale can hold it."""
    is_held = abs(number) <= LARGEST_MARK and round(number, 2) == number
    return round(number * 100) if is_held else None


@dataclass(frozen=True)
class Criterion:
    key: str
    label: str
    description: str = ""
    weight: float = 1.0  # With 0, it does not count.
    low: float = 1
    high: float = 5
    levels: str = ""  # What each mark means: lines such as "5: It changes how people work".
    step: float = 1
    lower_is_better: bool = False
    kind: Kind = "number"
    choices: str = ""  # One on each line.
    for_team: bool = False  # Whether the team sees it although it does not count.

    def __post_init__(self) -> None:
        for name in ("low", "high", "step"):
            object.__setattr__(self, name, plain_number(getattr(self, name)))
        if not self.is_mark:
            object.__setattr__(self, "weight", 0.0)

    @property
    def is_mark(self) -> bool:
        return self.kind == "number"

    @property
    def counts(self) -> bool:
        return self.weight > 0

    @property
    def field_name(self) -> str:
        """Its name in forms and in errors."""
        return f"{'marks' if self.is_mark else 'answers'}.{self.key}"

    @property
    def meanings(self) -> dict[float, str]:
        return {plain_number(float(n)): text.strip() for n, text in LEVEL.findall(self.levels)}

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def hundredths(self) -> range:
        """Its marks in hundredths, or none if its steps do not lead from one end to the other."""
        low, high, step = map(_hundredths, (self.low, self.high, self.step))
        if low is None or high is None or not step or step < 0 or low >= high:
            return range(0)
        return range(0) if (high - low) % step else range(low, high + 1, step)

    def has_mark(self, mark: float | None) -> bool:
        hundredths = None if mark is None else _hundredths(mark)
        return hundredths is not None and hundredths in self.hundredths

    @property
    def options(self) -> dict[str, str]:
        """The answers to choose from, each with its label."""
        if self.kind == "yes_no":
            return {"yes": gettext("Yes"), "no": gettext("No")}
        lines = self.choices.splitlines() if self.kind == "choice" else []
        return {choice: choice for line in lines if (choice := " ".join(line.split()))}

    def answer_meant(self, typed: str) -> str:
        """Return the option that the text names or alone begins, or else the text itself."""
        labels = {fold(label): value for value, label in self.options.items()}
        begun = [value for label, value in labels.items() if label.startswith(fold(typed))]
        return labels.get(fold(typed)) or (begun[0] if len(begun) == 1 else typed)

    @property
    def hint(self) -> str:
        """What can be given, in a few words: "-2 to 2, -2 is best", or "Yes / No"."""
        if not self.is_mark:
            return " / ".join(self.options.values())
        span = gettext("%(low)s to %(high)s") if self.low < 0 else "%(low)s–%(high)s"
        parts = [span]
        parts += [gettext("in steps of %(step)s")] if self.step != 1 else []
        parts += [gettext("%(low)s is best")] if self.lower_is_better else []
        return ", ".join(parts) % vars(self)

    @property
    def heading(self) -> str:
        """Its column in a CSV: the key, which programs rely on, while that spells the label."""
        return (
            self.key
            if slugify(self.key.replace("_", " ")) == slugify(self.label) != ""
            else self.label
        )

    def for_engine(self) -> engine.Criterion:
        return engine.Criterion(self.key, self.weight, self.low, self.high, self.lower_is_better)
