"""Each table of docs/judging.md, as a header followed by its rows."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from judging.engine import METHODS, analyse, reml

from .calibration import PROMISED, calibrate, false_favourites
from .comparison import Comparison, on_full_panels, on_simulated
from .data import LME4_FITS, read_dogfood, read_groups, read_scores
from .flags import flag_rates, signal_rate
from .simulation import Layout, Scenario, even, pattern_of
from .speed import STEPS, alone, time_fit, time_lme4, time_step

Table = Iterator[Sequence[object]]

SEED = 7  # Not among the seeds on which the priors were chosen


def dogfood(data: Path) -> Table:
    panel = read_dogfood(data / "dogfood-fixtures.json")
    yield "Method", "Duplicates", "Reviews", "First three", "Leader is best", "Its rank range"
    for method, policy in [
        ("joint", "drop-earlier"),
        ("ridge", "drop-earlier"),
        ("scaled-ridge", "unrank-later"),
        ("zscore", "merge"),
        ("raw", "merge"),
    ]:
        report = analyse(panel, method=method, duplicates=policy)
        leaders = report["projects"][:3]
        yield (
            f"`{method}`",
            f"`{policy}`",
            report["model"]["counts"]["reviews"],
            ", ".join(f"{row['id']} {row['score']:.2f}" for row in leaders),
            f"{leaders[0]['p_best']:.0%}",
            f"{leaders[0]['rank_low']} to {leaders[0]['rank_high']}",
        )


def variances(data: Path) -> Table:
    yield "Data", "mu", "Project", "Judge", "Noise", "Largest gap to lme4"
    for name, theirs in LME4_FITS.items():
        mu, variance = reml(*read_scores(data / "lme4" / f"{name}.csv"))
        ours = mu, variance["project"], variance["judge"], variance["noise"]
        gap = max(abs(a / b - 1) for a, b in zip(ours, theirs, strict=True))
        yield name, *(f"{value:.4f}" for value in ours), f"{gap:.3%}"


def calibration(data: Path) -> Table:
    pattern = _pattern(data)
    yield from _calibration({n: Scenario(pattern, **c) for n, c in PROMISED.items()}, 2000)


def low_signal_odds(data: Path) -> Table:
    yield "Said", "Happened", "Forecasts"
    found = calibrate(Scenario(_pattern(data), **PROMISED["Low signal"]), 6000, SEED, draws=1000)
    for odds, rate, count, error in found.bins:
        yield f"{odds:.1%}", f"{rate:.1%} ± {100 * error:.1f}", f"{count:,}"


def harsh_calibration(data: Path) -> Table:
    pattern = _pattern(data)
    scenarios = {
        "High signal, marks not clipped": Scenario(pattern, quality_sd=0.8, clipped=False),
        "Very low signal (quality SD 0.1)": Scenario(pattern, quality_sd=0.1),
        "Very unequal ranges": Scenario(pattern, range_sd=0.5),
        "Heavy tails": Scenario(pattern, tail_freedom=3),
        "Flat judges": Scenario(pattern, flat_share=0.15),
        "Random judges": Scenario(pattern, random_share=0.15),
        "Unequal tracks, no shared judge": Scenario(even(100, 30, 3, tracks=5), track_sd=0.4),
        "Unequal tracks, few shared judges": Scenario(even(100, 30, 3, 5, 0.3), track_sd=0.4),
        "500 projects, 200 judges": Scenario(even(500, 200, 3)),
    }
    yield from _calibration(scenarios, 1000)


def favourites(data: Path) -> Table:
    yield "Some project is given over 50%", "Share of 2,000 events"
    to_win, to_place = false_favourites(_pattern(data), 2000, SEED, draws=2000)
    yield "to be the best", f"{to_win:.1%}"
    yield "to be in the top three", f"{to_place:.1%}"


def regret(data: Path) -> Table:
    pattern, wide, few = _pattern(data), even(100, 30, 3), even(60, 8, 3)
    apart = even(100, 30, 3, tracks=5)
    scenarios = {
        "Standard, 40 projects": Scenario(even(40, 30, 3)),
        "Standard": Scenario(wide),
        "No leniency": Scenario(wide, leniency_sd=0),
        "Ranges differ": Scenario(wide, range_sd=0.5),
        "Ranges differ, noise does not": Scenario(wide, range_sd=0.5, stretch_noise=False),
        "Ranges differ, 60 projects, 8 judges": Scenario(few, range_sd=0.5),
        "Heavy tails": Scenario(wide, tail_freedom=3),
        "Flat judges": Scenario(wide, flat_share=0.15),
        "Random judges": Scenario(wide, random_share=0.15),
        "Equal tracks, no shared judge": Scenario(apart),
        "Unequal tracks, no shared judge": Scenario(apart, track_sd=0.4),
        "DOGFOOD pattern": Scenario(pattern),
        "DOGFOOD pattern, ranges differ": Scenario(pattern, range_sd=0.5),
        "DOGFOOD pattern, unequal tracks": Scenario(pattern, track_sd=0.4),
        "DOGFOOD pattern, low signal, unequal tracks": Scenario(
            pattern, quality_sd=0.2, track_sd=0.4
        ),
    }
    yield _comparison_header("Scenario")
    for name, scenario in scenarios.items():
        yield _comparison_row(name, on_simulated(scenario, 500, SEED), digits=3)


def skating(data: Path) -> Table:
    panels = read_groups(data / "skating.csv").values()
    yield _comparison_header("Judges kept, of nine")
    for reviews in (2, 3, 5):
        yield _comparison_row(str(reviews), on_full_panels(panels, reviews, 10, SEED), digits=4)


def flags(_: Path) -> Table:
    yield "Reviews per judge", "Contrary judges flagged", "Random judges", "Honest judges"
    for judges in (40, 10):
        rates = flag_rates(Scenario(even(100, judges, 4), quality_sd=0.8), 200, SEED)
        yield 400 // judges, *(f"{rates[kind]:.1%}" for kind in ("contrary", "random", "honest"))


def signal(data: Path) -> Table:
    yield "Quality SD", "Events in which signal is found"
    for quality_sd in (0, 0.2, 0.5, 0.8):
        scenario = Scenario(_pattern(data), quality_sd=quality_sd)
        yield quality_sd, f"{signal_rate(scenario, 200, SEED):.0%}"


def speed(data: Path) -> Table:
    yield "Data", "lme4", "Evenhand", "Ratio", "Evenhand's peak memory"
    for name, repeats in [("sim_1k", 5), ("insteval", 3), ("sim_10k", 2)]:
        path = data / "lme4" / f"{name}.csv"
        version, theirs = time_lme4(path, repeats)
        ours, memory = alone(time_fit, path, repeats)
        times = f"{theirs:.2f} s ({version})", f"{ours:.2f} s"
        yield name, *times, f"{theirs / ours:.1f}x", f"{memory} MB"


def scaling(_: Path) -> Table:
    yield "Step", "1,000 projects", "10,000 projects", "Ratio", "Peak memory at 10,000"
    for step in STEPS:
        (small, _memory), (large, memory) = (alone(time_step, step, n) for n in (1000, 10_000))
        yield step, f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}x", f"{memory} MB"


TABLES: dict[str, Callable[[Path], Table]] = {
    table.__name__: table
    for table in (
        *(dogfood, variances, calibration, low_signal_odds, harsh_calibration, favourites),
        *(regret, skating, flags, signal, speed, scaling),
    )
}


def _pattern(data: Path) -> Layout:
    return pattern_of(read_dogfood(data / "dogfood-fixtures.json"))


def _calibration(scenarios: dict[str, Scenario], events: int) -> Table:
    yield "Scenario", "Score intervals", "Latent", "Rank ranges", "Worst odds bin: said, happened"
    for name, scenario in scenarios.items():
        found = calibrate(scenario, events, SEED, draws=1000)
        odds, rate, count, error = found.worst
        coverage = found.score_coverage, found.latent_coverage, found.rank_coverage
        worst = f"{odds:.1%}, {rate:.1%} ± {100 * error:.1f} (of {count:,})"
        yield name, *(f"{share:.1%}" for share in coverage), worst


def _comparison_header(first: str) -> list[str]:
    return [first, *(f"`{method}`" for method in METHODS), "`joint` less best rival"]


def _comparison_row(name: str, comparison: Comparison, digits: int) -> list[str]:
    excess, error = comparison.excess
    means = (f"{mean:.{digits}f}" for mean in comparison.means.values())
    return [name, *means, f"{excess:+.{digits}f} ± {error:.{digits}f}"]
