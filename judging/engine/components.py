"""Groups of projects that share no judge: the connected components of the review graph.

Between two such groups, stronger projects and kinder judges look alike. The model splits the
difference by the variances, and `offset_sd` is how far that split may be wrong.
"""

import numpy as np
import scipy

from .arrays import Grouping
from .estimate import Draws
from .report import Component
from .scores import Scores


def components(table: Scores, draws: Draws) -> list[Component]:
    projects, judges = table.projects, table.judges
    size = projects.size + judges.size
    edges = projects.codes, projects.size + judges.codes
    graph = scipy.sparse.csr_array((np.ones(len(table)), edges), shape=(size, size))
    count, labels = scipy.sparse.csgraph.connected_components(graph, directed=False)
    project_groups = Grouping(labels[: projects.size].astype(np.intp), count)
    judge_groups = Grouping(labels[projects.size :].astype(np.intp), count)

    overall = judges.counts @ draws.leniency
    found = []
    for its_projects, its_judges in zip(project_groups.members, judge_groups.members, strict=True):
        offset_sd = None
        if count > 1:
            reviews = judges.counts[its_judges]
            inside = reviews @ draws.leniency[its_judges]
            gap = inside / reviews.sum() - (overall - inside) / (len(table) - reviews.sum())
            offset_sd = float(gap.std())
        found.append(
            Component(
                projects=[str(table.project_ids[project]) for project in its_projects],
                judges=[str(table.judge_ids[judge]) for judge in its_judges],
                offset_sd=offset_sd,
            )
        )
    return sorted(found, key=lambda component: -len(component["projects"]))
