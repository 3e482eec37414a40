"""Readers for the public data sets that the studies and the tests share."""

import csv
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from judging.engine import Criterion, Panel, Review
from judging.engine.arrays import Floats

# lme4 1.1-31's REML fits: the mean, then the variances of projects, judges and noise.
LME4_FITS = {
    "penicillin": (22.97222, 3.73113, 0.71691, 0.30241),
    "sim_1k": (6.00010, 1.08205, 0.57895, 0.99298),
    "insteval": (3.25416, 0.27373, 0.10621, 1.38718),
    "sim_10k": (6.03889, 1.00507, 0.49929, 0.99432),
}


class Columns(NamedTuple):
    judges: list[str]
    projects: list[str]
    scores: list[float]


def read_groups(path: Path) -> dict[str, Columns]:
    """A `judge,project,score` file, split by its `group` column if it has one."""
    groups: dict[str, Columns] = defaultdict(lambda: Columns([], [], []))
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            columns = groups[row.get("group", "")]
            columns.judges.append(row["judge"])
            columns.projects.append(row["project"])
            columns.scores.append(float(row["score"]))
    return dict(groups)


def read_scores(path: Path) -> Columns:
    (columns,) = read_groups(path).values()
    return columns


def read_grid(path: Path) -> Floats:
    """A full table of marks, projects by judges, without its heading and its first column."""
    return np.genfromtxt(path, delimiter=",", skip_header=1)[:, 1:]


def read_dogfood(path: Path) -> Panel:
    """The DOGFOOD sample event: equal weights, marks from 1 to 5, and its one duplicate."""
    event = json.loads(path.read_text())
    reviews = [Review(row["judge"], row["project"], row["criteria"]) for row in event["scores"]]
    tracks = {project["id"]: project["track"] for project in event["projects"]}
    criteria = [Criterion(key, 1, 1, 5) for key in reviews[0].marks]
    return Panel(criteria, reviews, list(tracks), tracks, {"prj_41": "prj_07"})
