"""A science fair's rubric and a grant panel's, for tests of everywhere that they are used."""

from tests.world import ROUND, Api

FAIR = [
    {"label": "Method", "low": 0, "high": 60, "step": 0.5},
    {"label": "Poster", "low": 0, "high": 20, "weight": 2},
    {"label": "Penalty", "low": -2, "high": 0, "step": 0.5},
    {"label": "Confidence", "low": 1, "high": 3, "weight": 0},
    {"label": "Safe", "kind": "yes_no"},
    {"label": "Medal", "kind": "choice", "choices": "Gold\nSilver\nSilver plus", "for_team": True},
    {"label": "Strengths", "kind": "text", "for_team": True},
    {"label": "Doubts", "kind": "text"},
]
MARKS = {"method": 55.5, "poster": 19, "penalty": -0.5, "confidence": 2}  # 93 of 100.
ANSWERS = {"safe": "yes", "medal": "Gold", "strengths": "Good controls", "doubts": "A parent?"}
GRANTS = [{"label": "Merit", "low": 1, "high": 9, "lower_is_better": True}]


def use(world, criteria, *, points=False):
    """Give the first round this rubric, and take back every mark."""
    world.round.reviews.update(
        state="assigned", rubric=None, marks={}, comment="", submitted_at=None
    )
    response = Api(world.organizer).put(f"{ROUND}/rubric", {"criteria": criteria, "points": points})
    assert response.status_code == 200, response.content
    world.round.refresh_from_db()
    return response.json()["criteria"]


def review(judge, project, marks=MARKS, **more):
    return Api(judge).put(f"{ROUND}/reviews/{project}", {"marks": marks, **more})
