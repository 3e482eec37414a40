"""Everything that a ranking depends on, as one document that can be stored and hashed."""

from dataclasses import asdict
from typing import Any, NotRequired, TypedDict

from judging import engine
from judging.engine import analysis, pairwise
from judging.engine.allocation import fit_panel

# Fixed, so that nobody can rank again and again until a close call falls their way.
SEED = 0
LARGEST_AT_ONCE = 2000


class ProjectInput(TypedDict):
    id: str
    title: str
    version: int
    track: str
    duplicate_of: str | None


class Inputs(TypedDict):
    engine_version: str
    seed: int
    method: str
    duplicates: str
    top: int
    criteria: list[dict[str, Any]]
    projects: list[ProjectInput]
    reviews: list[tuple[str, str, dict[str, float]]]  # Judge, project, marks.
    excluded_reviews: int  # Or comparisons.
    # Only in a pairwise round, which has no criteria and no reviews: judge, winner, loser, weight.
    comparisons: NotRequired[list[tuple[str, str, str, float]]]
    tie_break: NotRequired[bool]
    points: NotRequired[bool]  # Only if the marks are added up.


def criterion_input(criterion: engine.Criterion) -> dict[str, Any]:
    """Leave out the usual direction, so that a ranking stored without one keeps its hash."""
    return {name: value for name, value in asdict(criterion).items() if value is not False}


def panel_of(inputs: Inputs) -> engine.Panel:
    return engine.Panel(
        criteria=[engine.Criterion(**criterion) for criterion in inputs["criteria"]],
        reviews=[engine.Review(*review) for review in inputs["reviews"]],
        points=inputs.get("points", False),
        **_field(inputs),
    )


def tournament_of(inputs: Inputs) -> engine.Tournament:
    duels = [engine.Duel(*row) for row in inputs["comparisons"]]
    return engine.Tournament(duels, tie_break=inputs["tie_break"], **_field(inputs))


def _field(inputs: Inputs) -> dict[str, Any]:
    projects = inputs["projects"]
    return {
        "projects": [project["id"] for project in projects],
        "tracks": {project["id"]: project["track"] for project in projects},
        "duplicates": {p["id"]: p["duplicate_of"] for p in projects if p["duplicate_of"]},
    }


def is_pairwise(inputs: Inputs) -> bool:
    return inputs["method"] == pairwise.METHOD


def judgments(inputs: Inputs) -> int:
    """Return how many reviews or comparisons count."""
    return len(inputs["comparisons"] if is_pairwise(inputs) else inputs["reviews"])


def judged_pairs(inputs: Inputs) -> set[tuple[str, str]]:
    """Return each judge with each project of which a review or a comparison of theirs counts."""
    compared = inputs.get("comparisons", [])
    pairs = {(row[0], project) for row in compared for project in (row[1], row[2])}
    return pairs | {(judge, project) for judge, project, _marks in inputs["reviews"]}


def is_large(projects: int, reviews: int) -> bool:
    """Return whether the engine will take more than about a second, and so belongs in a job."""
    return projects + reviews > LARGEST_AT_ONCE


def ranking_of(inputs: Inputs) -> engine.Ranking:
    return fit_panel(
        panel_of(inputs),
        method=inputs["method"],
        duplicates=inputs["duplicates"],
        seed=inputs["seed"],
        exact=_is_exact(inputs),
    )


def _is_exact(inputs: Inputs) -> bool:
    """Return whether an engine that never estimated a likelihood ranked them, and so must again."""
    return inputs["engine_version"] in ("1", "2")


def comparison_ranking_of(inputs: Inputs) -> pairwise.ComparisonRanking:
    return pairwise.fit_tournament(
        tournament_of(inputs), duplicates=inputs["duplicates"], seed=inputs["seed"]
    )


def ordering_of(inputs: Inputs) -> engine.Ordering:
    """Fit the inputs as reviews or as comparisons, whichever they hold."""
    return comparison_ranking_of(inputs) if is_pairwise(inputs) else ranking_of(inputs)


def analyse(inputs: Inputs) -> pairwise.AnyReport:
    """Compute a run's result from its inputs, without the database."""
    return fit_and_analyse(inputs)[1]


def fit_and_analyse(inputs: Inputs) -> tuple[engine.Ordering, pairwise.AnyReport]:
    rules: dict[str, Any] = {name: inputs[name] for name in ("duplicates", "top", "seed")}
    if is_pairwise(inputs):
        return pairwise.fit_and_analyse(tournament_of(inputs), **rules)
    return analysis.fit_and_analyse(
        panel_of(inputs), inputs["method"], exact=_is_exact(inputs), **rules
    )
