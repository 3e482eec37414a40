"""The options for reading a table, declared once for the commands, the forms and the API."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import COLUMN_OPTIONS
from evenhand.core.tabular.reader import listed
from evenhand.core.tabular.table import find_by_name
from judging.models import Round

FILE_OPTIONS = ("sheet", "encoding")  # Needed before there are any rows.
SCORE_OPTIONS = ("scores", "only", "scale", "weights", "best", "zeros")
OTHERS = "*"


class Option(NamedTuple):
    label: StrOrPromise
    hint: StrOrPromise
    default: Any  # Its type is the option's. None stands for a number, and a tuple for texts.
    choices: Mapping[str, StrOrPromise]
    limit: int  # Of a number, or of a text's length.


def option(
    label: StrOrPromise,
    hint: StrOrPromise = "",
    default: Any = "",
    choices: Mapping[str, StrOrPromise] | None = None,
    limit: int = 2000,
) -> Any:
    declared = Option(label, hint, default, choices or {}, limit)
    return field(default=default, metadata={"option": declared})


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Options for reading a table. Whatever is empty is read from the file."""

    columns: Mapping[str, str] = field(default_factory=dict)  # By field.
    sheet: str = option(_("Sheet of the workbook"))
    encoding: str = option(_("Encoding"), _("Of a CSV file, such as windows-1252"), limit=40)
    header_row: int | None = option(_("Row of the headings"), default=None, limit=10**6)
    scores: str = option(_("Columns that hold marks"), _("Between commas"))
    only: str = option(_("Only some rows"), _("Such as round=final"))
    scale: str = option(_("Scale"), _("Such as 1-5, or 1-5,impact=1-10"))
    weights: str = option(_("Weights"), _("Such as impact=2,design=1.5"))
    best: str = option(_("Best end of the scale"), _("high or low, or such as high,risk=low"))
    zeros: str = option(
        _("Reviews of zeros"), choices={"gaps": _("Were not given"), "marks": _("Count")}
    )
    repeats: str = option(
        _("Repeats"), choices={"first": _("The first counts"), "last": _("The last counts")}
    )
    skip_invalid: bool = option(_("Leave out faulty rows"), default=False)

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {f.name: f.metadata["option"] for f in fields(cls) if f.metadata}

    @classmethod
    def from_mapping(cls, options: Mapping[str, Any]) -> Self:
        given = {f.name: options[f.name] for f in fields(cls) if options.get(f.name)}
        own = {name: options[name] for name in COLUMN_OPTIONS if options.get(name)}
        return cls(**given | {"columns": own | given.get("columns", {})})


@dataclass(frozen=True, kw_only=True)
class RankOptions(ReadOptions):
    top: int = option(_("Prize places"), default=3, limit=100)
    method: str = option(_("Method"), default="joint", choices=dict(Round.Method.choices))
    duplicates: str = option(
        _("Entries sent in twice"), default="merge", choices=dict(Round.Duplicates.choices)
    )
    seed: int = 0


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
