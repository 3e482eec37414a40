from judging.models.budgets import Budget
from judging.models.comparisons import Comparison, ExcludedSpan, PairingGuide
from judging.models.criteria import Criterion
from judging.models.meetings import Meeting
from judging.models.reviews import ConflictOfInterest, Exclusion, Review, Revision
from judging.models.rounds import Amendment, Phase, Round, RoundGrant, RoundGroupGrant
from judging.models.rubrics import Rubric
from judging.models.runs import RankingRun

__all__ = [
    "Amendment",
    "Budget",
    "Comparison",
    "ConflictOfInterest",
    "Criterion",
    "ExcludedSpan",
    "Exclusion",
    "Meeting",
    "PairingGuide",
    "Phase",
    "RankingRun",
    "Review",
    "Revision",
    "Round",
    "RoundGrant",
    "RoundGroupGrant",
    "Rubric",
]
