from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.tabular.reader import listed, quoted
from judging.scoresheets.fields import FIELDS
from judging.scoresheets.options import COLUMN_OPTIONS, ReadOptions

FIELD_NAMES = sorted({*COLUMN_OPTIONS, *(name for fields in FIELDS.values() for name in fields)})


@dataclass(frozen=True, kw_only=True)
class ImportOptions(ReadOptions):
    """The organizer's options for reading a file, and their answers to an import's questions."""

    kind: str = ""
    round: str = ""
    prizes: Sequence[str] = ()
    add_missing: bool = False
    confirm_order: bool = False
    invite: bool = False

    @classmethod
    def from_mapping(cls, options: Mapping[str, Any]) -> Self:
        columns = options.get("columns") or {}
        if unknown := [name for name in columns if name not in FIELD_NAMES]:
            problem = _("{name} is not one of {names}.")
            names = listed(FIELD_NAMES, limit=len(FIELD_NAMES))
            raise Invalid({"columns": [problem.format(name=quoted(unknown[0]), names=names)]})
        own = {name: columns[name] for name in COLUMN_OPTIONS if columns.get(name)}
        return super().from_mapping({**options, **own})
