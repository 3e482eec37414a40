"""The event's tables as one XLSX workbook, with the rows of its CSV exports."""

import re
from decimal import Decimal
from tempfile import TemporaryFile
from typing import IO

from django.utils.translation import gettext as _

from evenhand.core.progress import Progress, no_progress
from events.access import Access, Permission
from events.models import Consent
from judging.exports import assignments_csv, scores_csv
from judging.floor.selectors import tables_csv
from judging.modes import mode_of
from judging.pairwise.selectors import comparisons_csv
from judging.selectors.rounds import rounds
from submissions.exports import consents_csv, entries_csv, registrations_csv, teams_csv

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
COLUMN_WIDTH, MAX_SHEET_NAME, MAX_CELL = 18, 31, 32_767


def write_workbook(access: Access, progress: Progress = no_progress) -> IO[bytes]:
    """Return a temporary file with a sheet for each table. Text is never a formula or a date."""
    import xlsxwriter  # Slow to import, and seldom needed.

    access.require(Permission.MANAGE)
    sheets = {
        _("Entries"): entries_csv(access),
        _("Teams"): teams_csv(access),
        _("People"): registrations_csv(access),
        _("Tables"): tables_csv(access),
        _("Assignments"): assignments_csv(access),
        _("Scores"): scores_csv(access),
    }
    if Consent.objects.filter(person__event=access.event).exists():
        sheets[_("Consents")] = consents_csv(access)
    pairwise = [round for round in rounds(access) if not mode_of(round).has_reviews]
    for number, round in enumerate(pairwise, start=1):
        name = _("Comparisons {number} {round}").format(number=number, round=round.name)
        sheets[re.sub(r"\W+", " ", name)[:MAX_SHEET_NAME].strip()] = comparisons_csv(access, round)
    file = TemporaryFile()  # noqa: SIM115 - The response closes it.
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        # A fixed date, so that the same tables give the same bytes.
        book.set_properties({"title": access.event.name, "created": access.event.submissions_close})
        bold = book.add_format({"bold": True})
        for done, (name, export) in enumerate(sheets.items()):
            progress(done, len(sheets))
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column("A:AZ", COLUMN_WIDTH)
            sheet.set_row(0, None, bold)
            for row, cells in enumerate(export.table):
                for column, cell in enumerate(cells):
                    if isinstance(cell, int | float | Decimal):
                        sheet.write(row, column, cell)
                    elif cell:
                        sheet.write_string(row, column, str(cell)[:MAX_CELL])
    file.seek(0)
    return file
