"""The shapes of the answers that selectors and services give as plain data."""

from datetime import datetime
from typing import TypedDict

from judging.modes import Progress
from judging.selectors.dashboard import Coverage, Pace
from judging.selectors.overview import FocusBudget


class JudgePace(TypedDict):
    judge: str
    assigned: int
    submitted: int
    last_review_at: datetime | None
    pace: Pace
    handed_on: int


class Contender(TypedDict):
    id: str
    title: str
    chance: float
    leads: bool


class WithMore(TypedDict):
    reviews: int
    confidence: float


class PrizeOutlook(TypedDict):
    prize: str | None
    name: str
    settled: bool
    confidence: float
    in_doubt: list[str]
    contenders: list[Contender]
    with_more: list[WithMore]


class RoundOutlook(TypedDict):
    prizes: list[PrizeOutlook]
    current: bool


class RoundFigures(TypedDict):
    progress: Progress
    judges: list[JudgePace]
    under_reviewed: list[Coverage]
    focus: FocusBudget
    expected: int
    finishes_at: datetime | None
    prospects: RoundOutlook


class Relieved(TypedDict):
    moved: int
    staying: int


class Move(TypedDict):
    id: str
    title: str
    before: int | None
    after: int | None


class RubricEffect(TypedDict):
    sent_back: int
    no_longer_counted: int
    places: list[Move]
