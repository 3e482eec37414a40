"""CPU time and peak memory of each planning step."""

from benchmarks.engine.simulation import Scenario, even
from benchmarks.engine.speed import measure
from judging.engine.allocation import Contest, next_reviews, outlook, plan_assignments, plan_event

from .worlds import Size

STEPS = ("Assignment", "Focus batch", "Outlook", "Planner")


def time_step(step: str, size: Size) -> tuple[float, int]:
    """At four reviews per project, with an overall prize and one per track. Fits are included."""
    rules, projects = size.rules, size.projects
    layout = even(projects, size.judges, 4, size.tracks)
    (event,) = Scenario(layout).events(1, seed=0)
    contests = [Contest("overall", size.places), *size.track_prizes]
    tasks = (
        lambda: plan_assignments(rules, wanted=4, seed=0),
        lambda: next_reviews(event.rank(), count=projects // 10, contests=contests, rules=rules),
        lambda: outlook(event.rank(), contests, rules=rules),
        lambda: plan_event(
            projects=projects,
            judges=size.judges,
            minutes_per_review=6,
            minutes=120,
            places=size.places,
        ),
    )
    return measure(tasks[STEPS.index(step)], repeats=1)
