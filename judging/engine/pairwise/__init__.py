"""Rankings from judges' choices between two projects. See docs/pairwise.md."""

from .analysis import analyse_comparisons, fit_and_analyse, fit_tournament
from .choice import Guide, guide_for, refit_interval
from .outlooks import comparison_outlook
from .ranking import ComparisonRanking, fit_comparisons
from .report import METHOD, AnyReport, ComparisonReport, is_of_comparisons
from .tournament import Duel, Tournament

__all__ = [
    "METHOD",
    "AnyReport",
    "ComparisonRanking",
    "ComparisonReport",
    "Duel",
    "Guide",
    "Tournament",
    "analyse_comparisons",
    "comparison_outlook",
    "fit_and_analyse",
    "fit_comparisons",
    "fit_tournament",
    "guide_for",
    "is_of_comparisons",
    "refit_interval",
]
