"""CPU time and memory, beside lme4 on the same files in the same run."""

import resource
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import ParamSpec, TypeVar

import numpy as np

from judging.engine import analyse, fit

from .data import read_scores
from .simulation import Scenario, even

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def time_lme4(path: Path, repeats: int) -> tuple[str, float]:
    """lme4's version, and its least time for a fit with conditional SDs."""
    command = ["Rscript", str(Path(__file__).with_name("lme4.R")), str(path), str(repeats)]
    version, seconds = subprocess.check_output(command, text=True).split()
    return version, float(seconds)


def time_fit(path: Path, repeats: int) -> tuple[float, int]:
    columns = read_scores(path)
    return measure(lambda: fit(*columns).rows(), repeats)


def time_report(projects: int, judges: int, tracks: int) -> tuple[float, int]:
    scenario = Scenario(even(projects, judges, 4, tracks, shared=0.3))
    panel = scenario.event(np.random.default_rng(0)).panel()
    return measure(lambda: analyse(panel), repeats=1)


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
