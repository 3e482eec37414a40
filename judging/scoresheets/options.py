"""The options for reading a table, where its own headings do not say enough."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.reader import listed
from evenhand.core.tabular.table import find_by_name

ROLES = ("judge", "project", "title", "track", "criterion")
COLUMN_OPTIONS = (*ROLES, "winner", "loser")
TABLE_OPTIONS = (
    "sheet",
    "header_row",
    *COLUMN_OPTIONS,
    "scores",
    "scale",
    "repeats",
    "skip_invalid",
)
SCORE_OPTIONS = ("project", "title", "track", "criterion", "scores", "scale", "weights")
REPEAT_POLICIES = ("first", "last")
OTHERS = "*"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Options for reading a table. Whatever is empty is read from the file."""

    sheet: str = ""
    header_row: int | None = None
    judge: str = ""
    project: str = ""
    title: str = ""
    track: str = ""
    criterion: str = ""
    scores: str = ""
    winner: str = ""
    loser: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # For the other fields of a list.
    scale: str = ""
    weights: str = ""
    repeats: str = ""
    skip_invalid: bool = False

    @classmethod
    def from_mapping(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{f.name: options[f.name] for f in fields(cls) if options.get(f.name)})

    def column_for(self, name: str) -> str:
        return (getattr(self, name) if name in COLUMN_OPTIONS else "") or self.columns.get(name, "")

    def option_for(self, name: str) -> str:
        return f"--{name}" if name in COLUMN_OPTIONS else f"--column {name}=COLUMN"


def parse_per_criterion(text: str, keys: list[str], option: str) -> dict[str, str]:
    """Parse `impact=2,design=1`. A value with no name, or named `*`, is for all the others."""
    named, default = {}, None
    for part in filter(None, map(str.strip, text.split(","))):
        name, _equals, value = (piece.strip() for piece in part.rpartition("="))
        if name not in ("", OTHERS):
            named[keys[find_by_name(name, keys, option)]] = value
        elif default is None:
            default = value
        else:
            problem = _("{option}: say which of {names} each value is for, as NAME=VALUE.")
            raise BadFile([problem.format(option=option, names=listed(keys))])
    return named if default is None else dict.fromkeys(keys, default) | named
