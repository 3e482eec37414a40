import numpy as np

from judging.engine import Criterion, Panel, Review, analyse
from judging.report import Names

NAMES = Names(
    projects={"p0": "Buoy <i>"},
    judges={f"judge{n}": f"Secret Person {n}" for n in range(200)},
    tracks={"sea": "At sea"},
)


def panel(scores, *, unreviewed=(), **more):
    """From {(judge number, project number): score}, on a scale of 0 to 10."""
    reviews = [Review(f"judge{j}", f"p{p}", {"all": mark}) for (j, p), mark in scores.items()]
    projects = [*dict.fromkeys(review.project for review in reviews), *unreviewed]
    return Panel([Criterion("all", 1, 0, 10)], reviews, projects, **more)


def crossed(qualities, *, judges=6, noise=0.2):
    """Every judge scores every project, and later judges are more generous."""
    rng = np.random.default_rng(1)
    return {
        (judge, project): quality + judge / judges + rng.normal(0, noise)
        for judge in range(judges)
        for project, quality in enumerate(qualities)
    }


def report(scores, *, top=2, method="joint", **more):
    return analyse(panel(scores, **more), top=top, method=method)
