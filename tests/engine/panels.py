"""Small panels for the tests to rank."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from benchmarks.engine.simulation import Scenario, even
from judging.engine import Criterion, Panel, Review

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)

triples = st.lists(
    st.tuples(st.sampled_from("abcd"), st.sampled_from("pqrstu"), st.integers(1, 10)), max_size=20
)


def panel_of(reviews, projects=(), **more):
    """From (judge, project, mark) triples, with one criterion marked from 1 to 10."""
    reviews = [Review(judge, project, {"overall": mark}) for judge, project, mark in reviews]
    return Panel([Criterion("overall", 1, 1, 10)], reviews, projects, **more)


def crossed(qualities, leniencies):
    """Triples in which every judge scores every project, without noise."""
    return [
        (judge, project, quality + leniency)
        for project, quality in qualities.items()
        for judge, leniency in leniencies.items()
    ]


def simulated(*layout, seed=0, **scenario):
    return Scenario(even(*layout), **scenario).event(np.random.default_rng(seed))


def columns(reviews):
    return [[review[field] for review in reviews] for field in range(3)]


def by_id(rows):
    return {row["id"]: row for row in rows}


def ids(rows):
    return [row["id"] for row in rows]
