"""Each table of docs/focus.md, as a header followed by its rows."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.engine.calibration import calibrate
from benchmarks.engine.data import read_grid, read_groups
from benchmarks.engine.figures import SEED, Table
from benchmarks.engine.simulation import Event
from judging.engine.allocation import Contest, plan_event

from .outcomes import Mean, Outcomes, claims_kept, forecasts_kept, least_regret, regret_in
from .worlds import DRAWS, Replay, Size, World

EVENTS, PANELS = 400, 100
SMALL, MEDIUM, LARGE, TRACKS = Size(40, 30), Size(100, 30), Size(300, 60, 5), Size(100, 30, 3, 5)
SIZES = SMALL, MEDIUM, LARGE, TRACKS


def regret(_: Path) -> Table:
    yield "Event", "Even, 3", "Even, 6", "Even, 8", "Focus, 3", "Less even 6", "Less even 8"
    for size in SIZES:
        three = Outcomes.of(_even(size, 3), size.places).regret
        six, eight = (least_regret(_even(size, reviews), size.places) for reviews in (6, 8))
        focus = Outcomes.of(_focused(size), size.places).regret
        means = (f"{regrets.mean():.3f}" for regrets in (three, six, eight, focus))
        yield size, *means, f"{Mean.of(focus - six):+.3f}", f"{Mean.of(focus - eight):+.3f}"


def middle(_: Path) -> Table:
    yield "Event", "True winner first: even, focus", "Rank correlation: even, focus"
    for size in SIZES:
        both = [Outcomes.of(events, size.places) for events in (_even(size, 3), _focused(size))]
        winner = ", ".join(f"{way.winner.mean():.0%}" for way in both)
        yield size, winner, ", ".join(f"{way.correlation.mean():.2f}" for way in both)


def settings(_: Path) -> Table:
    yield "Reviews per project", "Baseline", "Batch", "Regret", "Rank correlation"
    for setting in [(3, 2, 10), (3, 2, 30), (3, 2, 100), (4, 2, 30), (4, 3, 30)]:
        found = Outcomes.of((w.focused(*setting) for w in MEDIUM.worlds(EVENTS, SEED)), 3)
        yield *setting, f"{Mean.of(found.regret):.3f}", f"{found.correlation.mean():.2f}"


def harsh(_: Path) -> Table:
    yield "Scenario", "Even, 3", "Even, 6", "Focus, 3", "Less even 6"
    changes: dict[str, dict[str, float]] = {
        "Low signal": {"quality_sd": 0.2},
        "Ranges differ": {"range_sd": 0.5},
        "Heavy tails": {"tail_freedom": 3},
        "Flat judges": {"flat_share": 0.15},
        "Random judges": {"random_share": 0.15},
    }
    for name, change in changes.items():
        worlds = list(MEDIUM.worlds(150, SEED, **change))
        three, six = (Outcomes.of((w.event(w.even(n)) for w in worlds), 3).regret for n in (3, 6))
        focus = Outcomes.of((world.focused() for world in worlds), 3).regret
        means = (f"{regrets.mean():.3f}" for regrets in (three, six, focus))
        yield name, *means, f"{Mean.of(focus - six):+.3f}"


def prizes(_: Path) -> Table:
    yield "Judging", "Regret, overall prize", "Regret, track prizes"
    contests = [Contest("overall", TRACKS.places), *TRACKS.track_prizes]
    served = [w.event(w.focus(w.even(2), 100, 10, contests)) for w in TRACKS.worlds(200, SEED)]
    for name, events in {
        "Even, 3": _even(TRACKS, 3),
        "Even, 6": _even(TRACKS, 6),
        "Focus, 3, on the overall prize": _focused(TRACKS),
        "Focus, 3, on all six prizes": served,
    }.items():
        ranked = ((event.rank(), event.truth) for event in events[: len(served)])
        regrets = np.array([[regret_in(c, *result) for c in contests] for result in ranked])
        yield name, f"{Mean.of(regrets[:, 0]):.3f}", f"{Mean.of(regrets[:, 1:].mean(axis=1)):.3f}"


def skating(data: Path) -> Table:
    panels, repeats = list(read_groups(data / "skating.csv").values()), 2
    worlds = [World.of_panel(panel, seed) for seed, panel in enumerate(panels * repeats)]
    focus = Outcomes.of((world.focused() for world in worlds), 3).regret
    yield "Judges per performance", "Even", "Focus, 3", "Focus less even"
    for reviews in (3, 4, 6):
        even = least_regret([world.event(world.even(reviews)) for world in worlds], 3)
        gaps = (focus - even).reshape(repeats, -1).mean(axis=0)  # Panels are the independent units.
        yield reviews, f"{even.mean():.4f}", f"{focus.mean():.4f}", f"{Mean.of(gaps):+.4f}"


def raters(data: Path) -> Table:
    grids = [read_grid(path) for path in sorted((data / "raters").glob("*.csv"))]
    means = 3, 6, 9
    yield (
        *("Choosing", *(f"Mean of {reviews}" for reviews in means), "Focus, 3"),
        *(f"Less mean of {reviews}" for reviews in means[1:]),
    )
    for name, share in {"Three winners": 0, "A quarter, to fund": 0.25}.items():
        worlds = [
            World.of_raters(grid, 20, round(share * len(grid)) or 3, seed)
            for seed, grid in enumerate(grids * PANELS)
        ]
        plain = [np.array([w.regret(w.event(w.even(n)), "raw") for w in worlds]) for n in means]
        focus = np.array([world.regret(world.focused()) for world in worlds])
        gaps = (f"{Mean.of(focus - regrets):+.3f}" for regrets in plain[1:])
        yield name, *(f"{regrets.mean():.3f}" for regrets in (*plain, focus)), *gaps


def calibration(_: Path) -> Table:
    yield (
        *("Event", "Score intervals", "Rank ranges", "Worst odds bin"),
        *("Confidence", "Odds over 50%", "First place settled"),
    )
    for size in SIZES:
        found = calibrate(Replay.of(_focused(size)), EVENTS, SEED, DRAWS)
        *claims, settled = claims_kept(_focused(size), size.places).values()
        kept = [found.worst_bin, *((*made.mean(axis=1), made.shape[1]) for made in claims)]
        cells = (f"{said:.0%}, {happened:.0%} (of {count:,})" for said, happened, count in kept)
        coverage = f"{found.score_coverage:.1%}", f"{found.rank_coverage:.1%}"
        yield size, *coverage, *cells, settled.shape[1]


def forecast(_: Path) -> Table:
    extra = 10, 25, 50
    yield "Event", "Now: said, true", *(f"With {more}: forecast, said, true" for more in extra)
    for size in SIZES:
        now, *later = forecasts_kept(size.worlds(120, SEED), extra).T
        yield size, *(", ".join(f"{share:.0%}" for share in cell) for cell in (now[1:], *later))


def planner(_: Path) -> Table:
    yield (
        "Event",
        "Judging",
        "Winner: planner",
        "Full simulation",
        "Top: planner",
        "Full simulation",
    )
    for size, events in [
        (SMALL, EVENTS),
        (MEDIUM, EVENTS),
        (LARGE, EVENTS),
        (Size(1000, 300, 5), 100),
    ]:
        plan = plan_event(
            projects=size.projects,
            judges=size.judges,
            minutes_per_review=1,
            minutes=3 * size.projects // size.judges,
            places=size.places,
        )
        judged = [
            (world.event(world.even(3)), world.focused(batch=size.judges))
            for world in size.worlds(events, SEED)
        ]
        ways = {"Even": plan.even, "Focus": plan.focused}
        for (name, said), played in zip(ways.items(), zip(*judged, strict=True), strict=True):
            full = Outcomes.of(played, size.places)
            figures = (
                *(Mean(said.winner.value, said.winner.error), Mean.of(full.winner)),
                *(Mean(said.top.value, said.top.error), Mean.of(full.top)),
            )
            yield size, name, *(f"{figure:.0%}" for figure in figures)


TABLES: dict[str, Callable[[Path], Table]] = {
    table.__name__: table
    for table in (
        *(regret, middle, prizes, calibration, settings),
        *(harsh, skating, raters, forecast, planner),
    )
}


@cache
def _even(size: Size, reviews: int) -> list[Event]:
    return [world.event(world.even(reviews)) for world in size.worlds(EVENTS, SEED)]


@cache
def _focused(size: Size) -> list[Event]:
    return [world.focused() for world in size.worlds(EVENTS, SEED)]
