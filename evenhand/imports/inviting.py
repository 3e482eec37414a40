from typing import Any

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.imports.importing import carry_out, read_for
from evenhand.imports.options import Options
from evenhand.imports.reading.source import Source
from evenhand.imports.report import Thing
from events.access import Access, Permission
from judging.scoresheets.fields import Kind

MAX_FILE_BYTES = 2 * 2**20
INVITING = {"kind": Kind.JUDGES.value, "invite": True}


def invite_judges(access: Access, *, data: bytes) -> dict[str, Any]:
    """Import a list of judges in one step, with no preview, and mail the new ones."""
    access.require_writable(Permission.MANAGE)
    if len(data) > MAX_FILE_BYTES:
        raise BadFile([_("The file is larger than 2 MB.")])
    source, options = Source.open(data), Options.among(INVITING)
    if source.document:
        raise BadFile([_("A list of judges is a CSV or XLSX file.")])
    batch = read_for(access.event, source, options)
    report = carry_out(access, batch, options)
    added = sum(tally["created"] for tally in report["tallies"] if tally["thing"] == Thing.JUDGES)
    updated = report["counts"][Thing.JUDGES] - added
    return {"added": added, "updated": updated, "ignored_columns": batch.unused}
