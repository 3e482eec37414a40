"""Rankings from judges' choices between two projects. See docs/pairwise.md."""

from .analysis import METHOD, analyse_comparisons, fit_tournament
from .choice import Guide
from .ranking import ComparisonRanking, fit_comparisons
from .report import ComparisonReport
from .tournament import Duel, Tournament

__all__ = [
    "METHOD",
    "ComparisonRanking",
    "ComparisonReport",
    "Duel",
    "Guide",
    "Tournament",
    "analyse_comparisons",
    "fit_comparisons",
    "fit_tournament",
]
