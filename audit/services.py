from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from audit import actions
from audit.models import Chain, Counter, Entry, Note
from evenhand.core.errors import TooOften
from evenhand.core.hashing import sha256
from evenhand.core.prepared import prepared
from evenhand.core.transactions import writing

OPERATOR = "operator"
SYSTEM = "system"
VISITOR = "visitor"
SPONSOR = "sponsor"  # Whoever holds a prize's link.
REFUSALS_PER_MINUTE = 30

# No floats: databases respell them, which would change the hash.
Fact = str | int | Sequence[str] | dict[str, int] | dict[str, str] | dict[str, int | str]


@dataclass(frozen=True)
class Log:
    """A locked chain and the actor who is writing to it."""

    chain: Chain
    actor: str

    def record(self, action: actions.Action, *, note: str = "", **data: Fact) -> None:
        """Append an entry. Anything that a person typed belongs in `note`."""
        # A service called within this block may have moved the head through a log of its own.
        [(length, head)] = _head_of(self.chain.key)
        entry = Entry(
            chain=self.chain,
            number=length + 1,
            at=timezone.now(),
            actor=self.actor,
            action=action.code,
            data={**data, "note": sha256(note)} if note else data,
            previous=head,
        )
        entry.hash = entry.expected_hash()
        entry.save(force_insert=True)
        if note:
            Note.objects.create(entry=entry, text=note)
        self.chain.length, self.chain.head = entry.number, entry.hash
        with connection.cursor() as cursor:
            cursor.execute(
                "UPDATE audit_chain SET length = %s, head = %s WHERE key = %s",
                [entry.number, entry.hash, self.chain.key],
            )


@contextmanager
def open_log(chain: str, *, actor: str) -> Iterator[Log]:
    """Open a transaction that holds the chain's lock, and yield its log.

    Every write to an event goes through here, so its writes happen one after another: what is
    read inside the block stays true until the block commits.
    """
    with writing():
        locked = _lock(chain) or Chain.objects.select_for_update().get_or_create(key=chain)
        yield Log(locked[0], actor)


@prepared
def _lock(key: str) -> QuerySet[Chain]:
    return Chain.objects.select_for_update().filter(key=key)


@prepared
def _head_of(key: str) -> QuerySet[Chain, tuple[int, str]]:
    return Chain.objects.filter(key=key).values_list("length", "head")


def count_hit(key: str, *, seconds: int) -> int:
    """Count one more in the current window and return the total, exactly, across processes."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO audit_counter (key, period, hits) VALUES (%s, %s, 1)
            ON CONFLICT (key) DO UPDATE SET
                hits = CASE WHEN audit_counter.period = excluded.period
                            THEN audit_counter.hits + 1 ELSE 1 END,
                period = excluded.period
            RETURNING hits
            """,
            [key, _period(seconds)],
        )
        hits: int = cursor.fetchone()[0]
    return hits


def hits_so_far(key: str, *, seconds: int) -> int:
    counter = Counter.objects.filter(key=key, period=_period(seconds))
    return sum(counter.values_list("hits", flat=True))


def _period(seconds: int) -> int:
    return int(timezone.now().timestamp()) // seconds


def throttle(key: str, *, limit: int, seconds: int) -> None:
    """Count a hit, and refuse it if the window is full."""
    if count_hit(key, seconds=seconds) > limit:
        raise TooOften


def record_refusal(chain: str, *, actor: str, code: str, request_line: str) -> None:
    hits = count_hit(f"refusals:{chain}:{actor}", seconds=60)
    if hits > REFUSALS_PER_MINUTE + 1:
        return
    with open_log(chain, actor=actor) as log:
        if hits > REFUSALS_PER_MINUTE:
            log.record(actions.REFUSALS_MUTED)
        else:
            log.record(actions.REFUSED, code=code, note=request_line)
