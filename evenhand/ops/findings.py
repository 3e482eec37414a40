from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "fault"]
    text: str


def ok(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str) -> Finding:
    """Return a finding that may be what the operator wants."""
    return Finding("note", text)


def fault(text: str) -> Finding:
    return Finding("fault", text)
