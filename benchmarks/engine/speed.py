"""CPU time and memory, beside lme4 on the same files in the same run."""

import resource
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import ParamSpec, TypeVar

from benchmarks.allocation.worlds import Size
from judging.engine import analyse, fit
from judging.engine.allocation import (
    Contest,
    next_reviews,
    outlook,
    plan_assignments,
    propose_awards,
)

from .data import read_scores
from .simulation import Scenario, even

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

STEPS = (
    *("The whole report", "Scores, rank ranges and odds", "Proposing awards"),
    *("The prizes' outlook", "A focus batch", "Assignment"),
)


def time_lme4(path: Path, repeats: int) -> tuple[str, float]:
    """lme4's version, and its least time for a fit with conditional SDs."""
    command = ["Rscript", str(Path(__file__).with_name("lme4.R")), str(path), str(repeats)]
    version, seconds = subprocess.check_output(command, text=True).split()
    return version, float(seconds)


def time_fit(path: Path, repeats: int) -> tuple[float, int]:
    columns = read_scores(path)
    return measure(lambda: fit(*columns).rows(), repeats)


def time_step(step: str, projects: int) -> tuple[float, int]:
    """Time one of STEPS, fit included, with three judges to ten projects and eight tracks."""
    size = Size(projects, projects * 3 // 10, tracks=8)
    (event,) = Scenario(even(projects, size.judges, 4, size.tracks, shared=0.3)).events(1, seed=0)
    panel, rules = event.panel(), size.rules
    prizes = [Contest("overall", size.places), *size.track_prizes]
    tasks = (
        lambda: analyse(panel),
        lambda: event.rank().rows(),
        lambda: propose_awards(event.rank(), prizes, teams={}, limit=1),
        lambda: outlook(event.rank(), prizes, rules=rules),
        lambda: next_reviews(event.rank(), count=projects // 10, contests=prizes, rules=rules),
        lambda: plan_assignments(rules, wanted=4, seed=0),
    )
    return measure(tasks[STEPS.index(step)], repeats=3)


def alone(
    task: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Run in a fresh process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(task, *args, **kwargs).result()


def measure(task: Callable[[], object], repeats: int) -> tuple[float, int]:
    """The least CPU seconds, and the process's peak megabytes (Linux counts kilobytes)."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        task()
        seconds.append(time.process_time() - start)
    return min(seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
