from judging.models.reviews import Exclusion, Review
from judging.models.rounds import Amendment, Phase, Round, RoundGrant, RoundGroupGrant
from judging.models.rubrics import Criterion, Rubric
from judging.models.runs import RankingRun

__all__ = [
    "Amendment",
    "Criterion",
    "Exclusion",
    "Phase",
    "RankingRun",
    "Review",
    "Round",
    "RoundGrant",
    "RoundGroupGrant",
    "Rubric",
]
