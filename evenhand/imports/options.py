from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid
from evenhand.core.models import max_length
from evenhand.core.tabular.reader import listed, quoted
from judging.models import Round
from judging.scoresheets.fields import FIELDS, GROUPS, FileKind
from judging.scoresheets.options import Option, ReadOptions, option

FIELD_NAMES = sorted({name for fields in FIELDS.values() for name in fields} - {*GROUPS})
KINDS = [
    *FileKind.choices,
    ("gavel-items", _("Items as uploaded to Gavel")),
    ("gavel-judges", _("Judges as uploaded to Gavel")),
    ("jury-projects", _("Projects as uploaded to Jury")),
    ("jury-judges", _("Judges as uploaded to Jury")),
]
VERDICTS = (FileKind.SCORES, FileKind.COMPARISONS, FileKind.RANKINGS)
# The options that matter for some kinds of file only.
ONLY_FOR = {
    "round": ("", *VERDICTS),
    "weights": (FileKind.SCORES,),
    "repeats": (FileKind.PROJECTS, *VERDICTS),
    "prizes": (FileKind.PROJECTS,),
    "add_missing": (FileKind.JUDGES, *VERDICTS),
    "confirm_order": (FileKind.COMPARISONS,),
    "invite": (FileKind.JUDGES,),
}


@dataclass(frozen=True, kw_only=True)
class ImportOptions(ReadOptions):
    """The organizer's options for reading a file, and their answers to an import's questions."""

    kind: str = option(_("The file holds"), choices=dict(KINDS))
    round: str = option(_("Round"), _("A new name adds one"), limit=max_length(Round, "name"))
    prizes: Sequence[str] = option(
        _("Prizes’ whole names"), _("One on each line"), (), limit=10_000
    )
    add_missing: bool = option(_("Add what is not found"), default=False)
    confirm_order: bool = option(_("Gavel's ids follow the rows of its uploads"), default=False)
    invite: bool = option(_("Mail new judges their invitations"), default=False)

    @classmethod
    def from_mapping(cls, options: Mapping[str, Any]) -> Self:
        if unknown := [name for name in options.get("columns") or {} if name not in FIELD_NAMES]:
            problem = _("{name} is not one of {names}.")
            names = listed(FIELD_NAMES, limit=len(FIELD_NAMES))
            raise Invalid({"columns": [problem.format(name=quoted(unknown[0]), names=names)]})
        return super().from_mapping(options)

    @classmethod
    def offered(cls, kind: str) -> dict[str, Option]:
        options = {"kind": cls.declared()["kind"], **cls.declared()}
        return {name: o for name, o in options.items() if kind in ONLY_FOR.get(name, [kind])}
