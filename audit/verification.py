from dataclasses import dataclass

from django.db.models import F

from audit.models import GENESIS, Chain
from evenhand.core.hashing import sha256


@dataclass(frozen=True)
class ChainBreak:
    number: int
    cause: str


def first_break(chain: Chain) -> ChainBreak | None:
    """Return the first altered or missing entry, up to the head as `chain` was loaded."""
    number, previous = 0, GENESIS
    entries = chain.entries.filter(number__lte=chain.length).select_related("note")
    for number, entry in enumerate(entries.order_by("number").iterator(2000), start=1):
        if entry.number != number:
            return ChainBreak(number, "it is missing")
        if entry.hash != entry.expected_hash():
            return ChainBreak(number, "its content does not match its hash")
        if entry.previous != previous:
            return ChainBreak(number, "it does not follow from the row before it")
        if hasattr(entry, "note") and sha256(entry.note.text) != entry.data.get("note"):
            return ChainBreak(number, "its note was altered")
        previous = entry.hash
    if number < chain.length:
        return ChainBreak(number + 1, "it is missing")
    if previous != chain.head:
        return ChainBreak(number, "it does not match the chain's head")
    if chain.entries.filter(number__gt=F("chain__length")).exists():
        return ChainBreak(number + 1, "it lies beyond the chain's head")
    return None
