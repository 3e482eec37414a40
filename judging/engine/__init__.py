"""Rankings from sparse, biased reviews, with honest uncertainty. See docs/judging.md.

Only numpy and scipy: no Django, no I/O, and randomness from a seed. Modules write
`scipy.sparse` and the like in full, because scipy then loads each part only when it is first used.
"""

from .allocation import next_reviews
from .analysis import ENGINE_VERSION, analyse, compare_methods
from .duplicates import DUPLICATE_POLICIES
from .methods import METHODS
from .ordering import Ordering, PlausibleOrders
from .pairwise import ComparisonReport, Duel, Tournament, analyse_comparisons, fit_comparisons
from .panel import Criterion, Panel, Review, Rubric
from .ranking import Ranking, fit
from .report import ProjectRow, Report, Row, StandingRow
from .variances import reml

__all__ = [
    "DUPLICATE_POLICIES",
    "ENGINE_VERSION",
    "METHODS",
    "ComparisonReport",
    "Criterion",
    "Duel",
    "Ordering",
    "Panel",
    "PlausibleOrders",
    "ProjectRow",
    "Ranking",
    "Report",
    "Review",
    "Row",
    "Rubric",
    "StandingRow",
    "Tournament",
    "analyse",
    "analyse_comparisons",
    "compare_methods",
    "fit",
    "fit_comparisons",
    "next_reviews",
    "reml",
]
