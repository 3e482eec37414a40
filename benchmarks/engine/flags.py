"""How often the diagnostics are right, on events where the culprit is known."""

from collections import Counter
from dataclasses import replace

import numpy as np

from judging.engine import analyse

from .simulation import Scenario

CULPRITS = {"j0": "contrary", "j1": "random"}


def flag_rates(scenario: Scenario, events: int, seed: int) -> dict[str, float]:
    """The share of contrary, random and honest judges flagged as contrary or random."""
    rng = np.random.default_rng(seed)
    seen: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    for event in scenario.events(events, seed):
        marks, contrary, random = event.marks.copy(), *(event.design.judges == j for j in (0, 1))
        marks[contrary] = 6 - marks[contrary]
        marks[random] = rng.integers(1, 6, (random.sum(), 1))
        for judge in analyse(replace(event, marks=marks).panel(), method="raw")["judges"]:
            kind = CULPRITS.get(judge["id"], "honest")
            seen[kind] += 1
            flagged[kind] += not {"contrary", "random"}.isdisjoint(judge["flags"])
    return {kind: flagged[kind] / seen[kind] for kind in seen}


def signal_rate(scenario: Scenario, events: int, seed: int) -> float:
    """The share of events in which the held-out check finds signal."""
    reports = (analyse(event.panel(), method="raw") for event in scenario.events(events, seed))
    checks = (report["model"]["held_out"] for report in reports)
    return sum(bool(check and check["signal"]) for check in checks) / events
