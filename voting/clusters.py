"""Finds groups of ballots that agree more than chance allows.

Sharing an address, a new account or a busy minute is never enough: at a venue everybody does.
Stuffing has to favour somebody, so a group is flagged only when it also backs one project far
more than the other voters do.
"""

import math
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from voting.models import Choices
from voting.models.ballots import UNCHECKED

# No smaller group is shown: it would say too much about its members.
SMALLEST = 5
# Natural logarithms of the odds against chance. They are high because many groups are tried.
SURPRISING, VERY_SURPRISING = 14, 20
# The least share of a group, and of a span of time, that has to back the project.
AGREEMENT, BURST_AGREEMENT = 0.8, 0.6
# Enough for a burst from outside, if the venue's voters of the same minutes took no part in it.
DILUTED_AGREEMENT = 0.3
# With more dissenters than so many plus this share, a group is a real crowd with a favourite.
DISSENTERS, DISSENTING_SHARE = 10, 0.03
# A team's friends also cast identical ballots for it alone, so those have to be many.
FEWEST_ALONE, FEWEST_ALONE_SHARE = 20, 0.025
WIDTHS = sorted({round(1.3**step) for step in range(33)})  # From a minute to three days.
TRAITS = [
    ("family",),
    ("domain",),
    ("network",),
    ("browser",),
    ("fresh",),
    ("browser", "domain"),
    ("browser", "network"),
    ("browser", "fresh"),
]


class BallotTraits(NamedTuple):
    """A ballot with its traits. One that is empty is not known, and groups nothing."""

    id: str
    choices: Choices
    family: str = ""
    domain: str = ""
    network: str = ""
    browser: str = ""
    fresh: bool = False
    minute: int | None = None
    flag: str = ""

    @property
    def earlier_flag(self) -> str:
        return "" if self.flag == UNCHECKED else self.flag


class Cluster(NamedTuple):
    project: str
    ballots: list[BallotTraits]
    burst: bool = False


Detector = Callable[[Sequence[BallotTraits]], Iterator[Cluster]]


def find_clusters(ballots: Sequence[BallotTraits]) -> list[Cluster]:
    """Return the suspicious clusters, largest first. No ballot is in two of them."""
    found: list[Cluster] = []
    # The most exact go first. Each sees the others' ballots no more, which can uncover further
    # clusters: hence the second pass.
    detectors: list[Detector] = [
        _flagged_earlier,
        _sharing_traits,
        _identical,
        _bursts_from_outside,
        _bursts,
    ]
    for _pass in range(2):
        before = len(found)
        for detect in detectors:
            taken: set[str] = set()
            for cluster in sorted(detect(ballots), key=_largest_first):
                own = [ballot for ballot in cluster.ballots if ballot.id not in taken]
                if len(own) >= SMALLEST:
                    found.append(cluster._replace(ballots=own))
                    taken.update(ballot.id for ballot in own)
            ballots = [ballot for ballot in ballots if ballot.id not in taken]
        if len(found) == before:
            break
    return sorted(found, key=_largest_first)


def surprise(backers: int, size: int, usual: float) -> float:
    """Return the log likelihood ratio of the group's own share against the usual one."""
    sides = [(backers, usual), (size - backers, 1 - usual)]
    return sum(count * math.log(count / size / share) for count, share in sides if count)


def contrast(backers: int, size: int, all_backers: int, everybody: int, *, times: float) -> float:
    """Return a group's surprise against the rest, if its share is at least `times` theirs.

    It is half the G-statistic, so a comparison with only a few others counts for little.
    """
    other_backers, others = all_backers - backers, everybody - size
    if backers / size < times * (other_backers + 1) / (others + 2):
        return 0
    usual = all_backers / everybody
    return surprise(backers, size, usual) + surprise(other_backers, others, usual)


def signature(ballot: BallotTraits) -> Hashable:
    return frozenset(ballot.choices.items())


def backers_of(ballots: Iterable[BallotTraits]) -> Counter[str]:
    return Counter(chain.from_iterable(ballot.choices for ballot in ballots))


def _flagged_earlier(ballots: Sequence[BallotTraits]) -> Iterator[Cluster]:
    for group in _groups([each for each in ballots if each.earlier_flag], attrgetter("flag")):
        backers = backers_of(group)
        yield Cluster(max(sorted(backers), key=backers.__getitem__), group)


def _sharing_traits(ballots: Sequence[BallotTraits]) -> Iterator[Cluster]:
    everywhere = backers_of(ballots)
    for names in TRAITS:
        for group in _groups(ballots, attrgetter(*names)):
            if not all(getattr(group[0], name) for name in names):
                continue
            for project, backers in backers_of(group).most_common(3):
                size, everybody = len(group), (everywhere[project], len(ballots))
                if (
                    backers >= AGREEMENT * size
                    and size - backers <= DISSENTERS + DISSENTING_SHARE * size
                    and contrast(backers, size, *everybody, times=2) >= SURPRISING
                ):
                    yield Cluster(project, [each for each in group if project in each.choices])


def _identical(ballots: Sequence[BallotTraits]) -> Iterator[Cluster]:
    """Yield identical ballots that recur more than the projects' popularity explains."""
    lengths = Counter(len(ballot.choices) for ballot in ballots)
    picks = backers_of(ballot for ballot in ballots if len(ballot.choices) > 1)
    total = picks.total()
    for group in _groups(ballots, signature):
        projects, size = list(group[0].choices), len(group)
        alone = len(projects) == 1
        fewest = max(FEWEST_ALONE, FEWEST_ALONE_SHARE * len(ballots)) if alone else SMALLEST
        own = 0 if alone else size
        other_picks = total - own * len(projects)
        # With few ballots of several picks, as when everybody has one vote, nothing is unusual.
        if size < fewest or other_picks < 100:
            continue
        popularity = sorted((picks[p] - own + 2) / (other_picks + 4) for p in projects)
        # A pick is made among the projects not yet picked. This order makes that matter most.
        usual, left = float(math.factorial(len(projects))), 1.0
        for share in reversed(popularity):
            usual, left = usual * share / max(left, share), left - share
        alike, usual = lengths[len(projects)], max(usual, sys.float_info.min)
        if size / alike >= 4 * usual and surprise(size, alike, usual) >= VERY_SURPRISING:
            favourite = min(projects, key=lambda p: (-group[0].choices[p], picks[p], p))
            yield Cluster(favourite, group)


def _bursts(
    ballots: Sequence[BallotTraits], agreement: float = BURST_AGREEMENT
) -> Iterator[Cluster]:
    timed = sorted((ballot for ballot in ballots if ballot.minute), key=_minute)
    minutes, backing = list(map(_minute, timed)), defaultdict(list)
    for ballot in timed:
        for project in ballot.choices:
            backing[project].append(ballot)
    for project, backers in backing.items():
        theirs = list(map(_minute, backers))
        if len(theirs) >= SMALLEST and (span := _most_surprising_span(theirs, minutes, agreement)):
            yield Cluster(project, backers[span], burst=True)


def _bursts_from_outside(ballots: Sequence[BallotTraits]) -> Iterator[Cluster]:
    """Yield bursts outside the busiest network, whose own rush could hide them."""
    for venue, _size in Counter(ballot.network for ballot in ballots).most_common(1):
        outside = [ballot for ballot in ballots if ballot.network not in (venue, "")]
        inside = [ballot for ballot in ballots if ballot.network == venue]
        yield from _bursts(outside)
        for burst in _bursts(outside, DILUTED_AGREEMENT):
            backers, size = len(burst.ballots), len(_during(burst, outside))
            others = _during(burst, inside)
            everybody = (backers + backers_of(others)[burst.project], size + len(others))
            if contrast(backers, size, *everybody, times=4) >= VERY_SURPRISING:
                yield burst


def _during(burst: Cluster, ballots: Iterable[BallotTraits]) -> list[BallotTraits]:
    first, last = _minute(burst.ballots[0]), _minute(burst.ballots[-1])
    return [ballot for ballot in ballots if first <= _minute(ballot) <= last]


def _most_surprising_span(
    theirs: Sequence[int], everybody: Sequence[int], agreement: float
) -> slice | None:
    """Return the span of the backers' minutes in which they most exceed their usual share."""
    best, found = float(VERY_SURPRISING), None
    for start in sorted(set(theirs)):
        first, before = bisect_left(theirs, start), bisect_left(everybody, start)
        for width in WIDTHS:
            last = bisect_left(theirs, start + width)
            backers = last - first
            size = bisect_left(everybody, theirs[last - 1] + 1) - before
            if size > 1.8 * backers / agreement + 20:  # No wider span will recover.
                break
            if backers >= max(SMALLEST, agreement * size):
                odds = contrast(backers, size, len(theirs), len(everybody), times=2.5)
                if odds > best:
                    best, found = odds, slice(first, last)
    return found


def _groups(
    ballots: Iterable[BallotTraits], trait: Callable[[BallotTraits], Hashable]
) -> list[list[BallotTraits]]:
    groups = defaultdict(list)
    for ballot in ballots:
        groups[trait(ballot)].append(ballot)
    return [group for group in groups.values() if len(group) >= SMALLEST]


def _minute(ballot: BallotTraits) -> int:
    return ballot.minute or 0


def _largest_first(cluster: Cluster) -> tuple[int, str]:
    return -len(cluster.ballots), cluster.project
