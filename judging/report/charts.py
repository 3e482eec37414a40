"""Chart geometry as percentages, which SVG attributes stretch to any width without a style."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Bar:
    """An estimate within its interval, and a tick for what it is compared with."""

    axis: "Axis"
    low: str
    high: str
    point: str
    tick: str | None


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float | None]) -> "Axis":
        known = [value for value in values if value is not None]
        return cls(min(known, default=0), max(known, default=0))

    def at(self, value: float) -> str:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return f"{min(max(share, 0), 1):.1%}"

    def bar(self, low: float, point: float, high: float, tick: float | None = None) -> Bar:
        ticked = None if tick is None else self.at(tick)
        return Bar(self, self.at(low), self.at(high), self.at(point), ticked)


@dataclass(frozen=True)
class Excerpt(Generic[Item]):
    """The first rows of a table that a large event would make endless."""

    rows: Sequence[Item]
    total: int

    @property
    def is_cut(self) -> bool:
        return len(self.rows) < self.total
