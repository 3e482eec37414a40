from collections import Counter, defaultdict
from typing import Any

from benchmarks.pages import markdown_table
from benchmarks.voting.crowd import EVASIVE, HONEST, SCRIPTS, STYLES, Crowd
from benchmarks.voting.election import Fates, caught, hold
from benchmarks.voting.venue import vote_at_the_venue

VOTERS = 1000
MODES = ["link", "account", "email", "code"]
VARIATIONS: dict[str, dict[str, Any]] = {
    "No stuffing": {"each": 0},
    "No stuffing, and a demo multiplies appeal by 15": {"each": 0, "demo_boost": 15},
    "No stuffing, and 30 colleagues in one office back their team": {"each": 0, "colleagues": 30},
    "20 ballots of each style": {"each": 20},
    "Quadratic, 16 credits": {"budget": 16, "quadratic": True},
    "One vote each": {"budget": 1},
    "Real addresses not known": {"networks": False},
}


def study(
    mode: str,
    seeds: range,
    each: int = 100,
    networks: bool = True,
    colleagues: int = 0,
    **rules: Any,
) -> list[Fates]:
    runs = []
    for seed in seeds:
        crowd = Crowd(seed, **rules)
        attempts = crowd.honest(VOTERS - colleagues) + crowd.colleagues(colleagues)
        attempts += crowd.stuffing(each, list(STYLES))
        runs.append(hold(mode, crowd, attempts, networks=networks))
    return runs


def venue(seeds: range) -> str:
    people = Crowd(seeds[0]).honest(VOTERS)
    rows = [[mode, f"{vote_at_the_venue(mode, people):,}"] for mode in MODES]
    return markdown_table([["Mode", f"Ballots of {VOTERS:,} behind one address"], *rows])


def modes(seeds: range) -> str:
    runs = [study(mode, seeds) for mode in MODES]
    groups = {style: [style] for style in SCRIPTS} | {
        "**All seven scripts**": SCRIPTS,
        **{style: [style] for style in EVASIVE},
        "All nine styles": list(STYLES),
        "**Honest**": [HONEST],
    }
    rows = [[name, *(_share(mode, styles) for mode in runs)] for name, styles in groups.items()]
    rows.append(["Scripts, worst seed", *(_extreme(min, mode, SCRIPTS) for mode in runs)])
    rows.append(["Honest, worst seed", *(_extreme(max, mode, [HONEST]) for mode in runs)])
    return markdown_table([["Refused or flagged", *MODES], *rows])


def variations(seeds: range) -> str:
    rows = []
    for name, changes in VARIATIONS.items():
        varied = study("account", seeds, **changes)
        styles = [style for style in SCRIPTS if style in varied[0]]
        through = [
            f"{s} ({_share(varied, [s])})" for s in styles if caught(_pooled(varied), [s]) < 0.9
        ]
        scripts = _share(varied, styles) if styles else ""
        rows.append([name, scripts, _share(varied, [HONEST]), "; ".join(through)])
    return markdown_table([["Accounts, but", "Scripts", "Honest", "Caught under 90%"], *rows])


STUDIES = {"modes": modes, "variations": variations, "venue": venue}


def _pooled(runs: list[Fates]) -> Fates:
    pooled: Fates = defaultdict(Counter)
    for fates in runs:
        for style, counts in fates.items():
            pooled[style] += counts
    return pooled


def _share(runs: list[Fates], styles: list[str]) -> str:
    return f"{caught(_pooled(runs), styles):.1%}"


def _extreme(pick: Any, runs: list[Fates], styles: list[str]) -> str:
    return f"{pick(caught(fates, styles) for fates in runs):.1%}"
