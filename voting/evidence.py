"""Says what sets a cluster apart, in counts. It never gives a trait's value or a ballot's time."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from voting.clusters import AGREEMENT, BallotTraits, Cluster, backers_of, signature

ROUNDED_TO_MINUTES = 10


class Sign(models.TextChoices):
    SUPPORT = "support", _("Back this project")
    IDENTICAL = "identical", _("Are identical")
    LOOK_ALIKE = "look_alike", _("Have look-alike mail addresses")
    DOMAIN = "domain", _("Share a mail domain")
    FRESH = "fresh", _("Come from accounts under an hour old")
    NETWORK = "network", _("Share a network address")
    BROWSER = "browser", _("Use the same browser")
    RESTORED = "restored", _("Were flagged together before the event was restored")


class Evidence(NamedTuple):
    sign: str
    here: int  # Ballots in the cluster.
    elsewhere: int  # Other ballots of which the same is true.

    @property
    def label(self) -> str:
        return str(Sign(self.sign).label)


class BallotBurst(NamedTuple):
    around: datetime
    minutes: int


TRAIT_GETTERS: dict[Sign, Callable[[BallotTraits], Hashable]] = {
    Sign.IDENTICAL: signature,
    Sign.LOOK_ALIKE: attrgetter("family"),
    Sign.DOMAIN: attrgetter("domain"),
    Sign.FRESH: attrgetter("fresh"),
    Sign.NETWORK: attrgetter("network"),
    Sign.BROWSER: attrgetter("browser"),
    Sign.RESTORED: attrgetter("earlier_flag"),
}


class Electorate:
    def __init__(self, ballots: Sequence[BallotTraits]) -> None:
        self.size, self.backers = len(ballots), backers_of(ballots)
        self.counts = {sign: Counter(map(read, ballots)) for sign, read in TRAIT_GETTERS.items()}

    def evidence(self, cluster: Cluster) -> Iterator[Evidence]:
        size = len(cluster.ballots)
        yield Evidence(Sign.SUPPORT.value, size, self.backers[cluster.project] - size)
        for sign, read in TRAIT_GETTERS.items():
            [(value, here)] = Counter(map(read, cluster.ballots)).most_common(1)
            elsewhere = self.counts[sign][value] - here
            # What is true of most voters, such as the venue's address, is no evidence.
            if value and here >= AGREEMENT * size and 2 * elsewhere <= self.size - size:
                yield Evidence(sign.value, here, elsewhere)


def burst_of(cluster: Cluster) -> BallotBurst | None:
    """Return roughly when a cluster voted, to tell a script from the rush after a demo."""
    minutes = [ballot.minute for ballot in cluster.ballots if ballot.minute]
    if not minutes:
        return None
    span = max(minutes) - min(minutes) + 1
    if not cluster.burst and span > len(minutes) / 2:
        return None
    start = min(minutes) - min(minutes) % ROUNDED_TO_MINUTES
    return BallotBurst(datetime.fromtimestamp(start * 60, UTC), span)
