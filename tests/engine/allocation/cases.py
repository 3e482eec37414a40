"""Rules and rankings for the allocation tests."""

from hypothesis import strategies as st

from benchmarks.allocation.worlds import Size
from judging.engine import fit
from judging.engine.allocation import Rules


@st.composite
def small_rules(draw, projects="pqrstuv", judges="abcdef"):
    """Any small round, with held and barred pairs that may lie outside it."""
    pairs = st.tuples(st.sampled_from([*judges, "stranger"]), st.sampled_from([*projects, "gone"]))
    panel = st.lists(st.sampled_from(judges), unique=True)
    return Rules(
        tracks=draw(st.dictionaries(st.sampled_from(projects), st.integers(0, 2), min_size=2)),
        panels={0: draw(panel), 1: draw(panel), 2: draw(panel)},
        barred=draw(st.lists(pairs, max_size=8)),
        capacity=draw(st.dictionaries(st.sampled_from(judges), st.integers(0, 4))),
        held=draw(st.lists(pairs, max_size=8, unique=True)),
    )


def one_track(projects, judges, **more):
    return Rules(dict.fromkeys(projects, "main"), {"main": list(judges)}, **more)


def reversed_rules(rules):
    return Rules(
        tracks=dict(reversed(rules.tracks.items())),
        panels={track: panel[::-1] for track, panel in reversed(rules.panels.items())},
        barred=rules.barred[::-1],
        capacity=dict(reversed(rules.capacity.items())),
        held=rules.held[::-1],
    )


def allowed_pairs(rules):
    return {
        (judge, project)
        for project, track in rules.tracks.items()
        for judge in rules.panels.get(track, ())
    } - {*rules.barred, *rules.held}


def ranking_of(qualities, **options):
    """Judges a to d each score every project, disagreeing by about a tenth of a point."""
    reviews = [
        (judge, project, quality + (0.1, -0.1, 0.05, -0.05)[(seat + place) % 4])
        for place, (project, quality) in enumerate(qualities.items())
        for seat, judge in enumerate("abcd")
    ]
    return fit(*zip(*reviews, strict=True), **options)


def after_baseline(*size, seed=0):
    """A standard event with two reviews of each project: its world, pairs and ranking."""
    (world,) = Size(*size).worlds(1, seed)
    pairs = world.even(2)
    return world, pairs, world.event(pairs).rank()
