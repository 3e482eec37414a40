"""Reads who stands where from a CSV or XLSX file."""

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenhand.core.errors import BadFile, Invalid
from evenhand.core.models import validate
from evenhand.core.tabular.findings import Findings, Question
from evenhand.core.tabular.mapping import ColumnSpec, MappedTable
from evenhand.core.tabular.table import HeadedTable, body_below, header_candidates
from events.access import Access, Permission
from judging.floor.lookup import ProjectLookup
from judging.floor.models import Place, Table
from judging.floor.services.tables import set_tables
from judging.scoresheets.fields import PROJECT_NAME, TABLE
from judging.scoresheets.mark_cells import parse_table_label
from judging.scoresheets.packing import open_list

MAX_FILE_BYTES, MOST_PROBLEMS = 2 * 2**20, 20
COLUMNS = {
    "id": ColumnSpec(gettext_lazy("Id"), "(project )?id|project number"),
    "title": ColumnSpec(gettext_lazy("Project"), f"{PROJECT_NAME}|name"),
    "table": ColumnSpec(gettext_lazy("Table"), f"{TABLE}|location"),
    "zone": ColumnSpec(gettext_lazy("Zone"), "zone|room|hall|area"),
}


def import_tables(access: Access, *, data: bytes) -> int:
    """Apply all rows or none, and count the projects moved. A row without a table is skipped."""
    access.require_writable(Permission.MANAGE)
    if len(data) > MAX_FILE_BYTES:
        raise BadFile([_("The file is larger than 2 MB.")])
    findings = Findings(skip_invalid=False)
    try:
        records = list(_listing(data).rows(findings))
    except Question as question:  # This page has no options, so the file has to settle it.
        advice = _("Leave only one of these in the file: %s.") % "; ".join(question.answers)
        raise BadFile([question.text, advice]) from None
    if not records:
        raise BadFile([_("The file has only headings.")])
    with access.writing(Permission.MANAGE):
        projects = access.event.projects.in_judging()
        zones = dict(projects.values_list("external_id", "table__zone"))
        titles = dict(projects.values_list("external_id", "version__title"))
        ids = [(project, project) for project in zones]
        names = {
            "id": ProjectLookup(titles, ids),
            "title": ProjectLookup(titles, ((title, key) for key, title in titles.items()), ids),
        }
        places: dict[str, Place] = {}
        problems = findings.faults
        for number, cells in records:
            if not (table := parse_table_label(cells["table"])):
                continue
            column = "id" if cells.get("id") else "title"
            try:
                project = names[column].project(cells.get(column, ""))
                place = table, cells.get("zone", zones[project] or "")
                validate(Table(label=place[0], zone=place[1]), constraints=False)
                if places.setdefault(project, place) != place:
                    message = _("An earlier row puts this project at another table.")
                    raise Invalid({NON_FIELD_ERRORS: [message]})
            except Invalid as refusal:
                problems.append(_("Row %(row)d: %(text)s") % {"row": number, "text": refusal})
        if problems:
            raise BadFile(problems[:MOST_PROBLEMS])
        return set_tables(access, places=places)


def _listing(data: bytes) -> MappedTable:
    rows = open_list(data).rows
    for header in header_candidates(rows, None):
        listing = MappedTable(COLUMNS, HeadedTable(header, body_below(rows, header)))
        listing.match({})
        if "table" in listing.columns and {"id", "title"} & listing.columns.keys():
            return listing
    raise BadFile([_("No row has the headings Project and Table. A third, Zone, is optional.")])
