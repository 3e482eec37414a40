"""Everything that a ranking depends on, as one document that can be stored and hashed."""

from dataclasses import asdict
from typing import Any, TypedDict

from judging import engine
from judging.engine.allocation import fit_panel
from judging.models import Round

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
    reviews: list[tuple[str, str, dict[str, int]]]  # Judge, project, marks.
    excluded_reviews: int


def gather_inputs(round: Round) -> Inputs:
    """Call this under the event's lock, so that the parts agree with each other."""
    projects = round.projects().values_list(
        "external_id",
        "version__title",
        "version__number",
        "track__external_id",
        "duplicate_of__external_id",
        "submitted_at",
    )
    submitted = round.reviews.submitted().filter(project__in=round.projects())
    reviews = submitted.not_excluded().values_list(
        "judge__external_id", "project__external_id", "marks"
    )
    # Sorted here because databases disagree about the order of text.
    counted = sorted(reviews, key=lambda review: review[:2])
    keys = {criterion.key for criterion in round.rubric.criteria}
    return {
        "engine_version": engine.ENGINE_VERSION,
        "seed": SEED,
        "method": round.method,
        "duplicates": round.duplicates,
        "top": round.places,
        "criteria": [asdict(criterion.for_engine()) for criterion in round.rubric.criteria],
        "projects": [
            ProjectInput(id=id, title=title, version=version, track=track, duplicate_of=original)
            for id, title, version, track, original, _at in sorted(
                projects, key=lambda project: (project[-1], project[0])
            )
        ],
        "reviews": [review for review in counted if not keys.isdisjoint(review[2])],
        "excluded_reviews": submitted.count() - len(counted),
    }


def panel_of(inputs: Inputs) -> engine.Panel:
    projects = inputs["projects"]
    return engine.Panel(
        criteria=[engine.Criterion(**criterion) for criterion in inputs["criteria"]],
        reviews=[engine.Review(*review) for review in inputs["reviews"]],
        projects=[project["id"] for project in projects],
        tracks={project["id"]: project["track"] for project in projects},
        duplicates={p["id"]: p["duplicate_of"] for p in projects if p["duplicate_of"]},
    )


def is_large(projects: int, reviews: int) -> bool:
    """Whether the engine will take more than about a second, and so belongs in a job."""
    return projects + reviews > LARGEST_AT_ONCE


def ranking_of(inputs: Inputs) -> engine.Ranking:
    return fit_panel(
        panel_of(inputs),
        method=inputs["method"],
        duplicates=inputs["duplicates"],
        seed=inputs["seed"],
    )


def analyse(inputs: Inputs) -> engine.Report:
    return engine.analyse(
        panel_of(inputs),
        method=inputs["method"],
        duplicates=inputs["duplicates"],
        top=inputs["top"],
        seed=inputs["seed"],
    )
