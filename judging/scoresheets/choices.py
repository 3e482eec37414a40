"""What an organizer may say about a score sheet, where its own headings do not say enough."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold

ROLES = ("judge", "project", "title", "track", "criterion")
WITH_OPTIONS = (*ROLES, "winner", "loser")
TABLE_CHOICES = ("sheet", "header_row", *WITH_OPTIONS, "scores", "scale", "repeats", "skip_invalid")
SCORE_CHOICES = ("project", "title", "track", "criterion", "scores", "scale", "weights")
NO_COLUMN = "none"
REPEAT_POLICIES = ("first", "last")
OTHERS = "*"


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Whatever is empty is read from the file. A column goes by its heading or its number."""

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
    def among(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{f.name: options[f.name] for f in fields(cls) if options.get(f.name)})

    def column_for(self, name: str) -> str:
        return (getattr(self, name) if name in WITH_OPTIONS else "") or self.columns.get(name, "")

    def option_for(self, name: str) -> str:
        return f"--{name}" if name in WITH_OPTIONS else f"--column {name}=COLUMN"


def pick(wanted: str, names: list[str], option: str) -> int:
    """The place of the one name that is `wanted`, has that number, or else contains it.

    `#2` is the second, even where another is called 2.
    """
    folded, sought = [fold(name) for name in names], fold(wanted)
    matches = (
        [index for index in range(len(names)) if f"#{index + 1}" == sought]
        or [index for index, name in enumerate(folded) if name == sought]
        or [index for index in range(len(names)) if str(index + 1) == sought]
        or [index for index, name in enumerate(folded) if sought in name]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        problem = _("{option}: {wanted} could be any of {names}. Give more of it, or its number.")
    else:
        problem = _("{option}: {wanted} is not one of {names}.")
    candidates = [names[index] for index in matches] or filter(None, names)
    raise BadFile([problem.format(option=option, wanted=quoted(wanted), names=listed(candidates))])


def per_criterion(text: str, keys: list[str], option: str) -> dict[str, str]:
    """Reads `impact=2,design=1`. A value with no name, or named `*`, is for all the others."""
    named, default = {}, None
    for part in filter(None, map(str.strip, text.split(","))):
        name, _equals, value = (piece.strip() for piece in part.rpartition("="))
        if name not in ("", OTHERS):
            named[keys[pick(name, keys, option)]] = value
        elif default is None:
            default = value
        else:
            problem = _("{option}: say which of {names} each value is for, as NAME=VALUE.")
            raise BadFile([problem.format(option=option, names=listed(keys))])
    return named if default is None else dict.fromkeys(keys, default) | named
