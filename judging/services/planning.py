"""Plans reviews without the event's lock, which is then held only to check and write them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Count, Max, Q
from django.utils.translation import gettext as _

from audit.actions import Audience
from audit.services import Log
from evenhand.core.snapshot import snapshot
from events.access import Access, Permission
from events.cache import last_change_hash
from judging.models import Round
from judging.modes import require_rubric
from judging.services.rounds import changing_round, editable_round
from judging.workload import Pair, Workload


class Planning:
    """A round's workload at one moment. `only` is as for `Workload`."""

    def __init__(self, access: Access, round_id: str, *, only: Q | None = None) -> None:
        self.access, self.round_id, self.only = access, round_id, only
        self.workload, self._version = self._read()

    @contextmanager
    def writing(self) -> Iterator[tuple[Log, Workload]]:
        """Take the lock, and yield the workload: read afresh if its rules may have changed."""
        workload, version = self.workload, self._version
        if _version(workload.round) != version:  # If it can be, still without the lock.
            workload, version = self._read()
        with changing_round(self.access, self.round_id) as (log, round):
            yield log, workload if _version(round) == version else self._read()[0]

    def _read(self) -> tuple[Workload, object]:
        with snapshot():
            round = editable_round(self.access, self.round_id)
            self.access.require_writable(Permission.MANAGE)
            require_rubric(round)
            workload = Workload(round, only=self.only)
            _loaded_now = workload.rules
            return workload, _version(round)


def _version(round: Round) -> object:
    """Return a value that stays the same while judges only work on what they were given."""
    reviews = round.reviews.aggregate(Count("pk"), Max("pk"))  # The floor adds its own.
    return last_change_hash(round.event, Audience.PUBLIC), reviews


def still_allowed(workload: Workload, pairs: Sequence[Pair]) -> list[Pair]:
    refused = {pair for pair, _text in assignment_problems(workload, pairs)}
    return [pair for pair in pairs if pair not in refused]


def assignment_problems(workload: Workload, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, str]]:
    """Yield the new pairs that break a rule, each with a sentence to put their names in."""
    rules = workload.rules
    taken, loads = {*rules.barred, *rules.held}, workload.loads()
    for pair in pairs:
        judge, project = pair
        if project not in rules.tracks:
            yield pair, _("%(project)s is not an entry in this round.")
        elif judge not in rules.panels.get(rules.tracks[project], ()):
            yield (
                pair,
                _("%(judge)s does not judge the track of %(project)s in this round."),
            )
        elif pair in workload.conflicts:
            yield pair, _("%(judge)s has a conflict of interest with %(project)s.")
        elif pair in taken:
            yield pair, _("%(judge)s has had %(project)s before.")
        elif loads[judge] >= workload.capacity.get(judge, loads[judge] + 1):
            yield pair, _("%(judge)s would be over their capacity.")
        else:
            loads[judge] += 1
