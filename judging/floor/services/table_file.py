"""Reads who stands where from a CSV or XLSX file."""

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile, Invalid
from evenhand.core.models import validate
from evenhand.core.tabular.headings import heading_matches
from evenhand.core.tabular.reader import TableRow, read_table
from events.access import Access, Permission
from judging.floor.lookup import ProjectLookup
from judging.floor.models import Place, Table
from judging.floor.services.tables import set_tables
from judging.scoresheets.mark_cells import parse_table_label

MAX_FILE_BYTES, MOST_PROBLEMS = 2 * 2**20, 20
HEADINGS = {
    "id": r"(project )?id|project number",
    "title": r"project|(project |submission )?(title|name)",
    "table": r"(table|booth|stand)( (number|no|nr))?|location",
    "zone": r"zone|room|hall|area",
}


def import_tables(access: Access, *, data: bytes) -> int:
    """Apply all rows or none, and count the projects moved. A row without a table is skipped."""
    access.require_writable(Permission.MANAGE)
    if len(data) > MAX_FILE_BYTES:
        raise BadFile([_("The file is larger than 2 MB.")])
    records = _records(read_table(data))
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
        problems = []
        for number, cells in records:
            column = "id" if cells.get("id") else "title"
            try:
                project = names[column].project(cells.get(column, ""))
                place = cells["table"], cells.get("zone", zones[project] or "")
                validate(Table(label=place[0], zone=place[1]), constraints=False)
                if places.setdefault(project, place) != place:
                    message = _("An earlier row puts this project at another table.")
                    raise Invalid({NON_FIELD_ERRORS: [message]})
            except Invalid as refusal:
                problems.append(_("Row %(row)d: %(text)s") % {"row": number, "text": refusal})
        if problems:
            raise BadFile(problems[:MOST_PROBLEMS])
        return set_tables(access, places=places)


def _records(rows: list[TableRow]) -> list[tuple[int, dict[str, str]]]:
    for place, header in enumerate(rows):
        meanings = [_meaning(heading) for heading in header.cells]
        if "table" in meanings and {"id", "title"} & set(meanings):
            body = [row for row in rows[place:] if row.cells != header.cells]
            break
    else:
        message = _("No row has the headings Project and Table. A third, Zone, is optional.")
        raise BadFile([message])
    if repeated := sorted(name for name in HEADINGS if meanings.count(name) > 1):
        raise BadFile([_("More than one column could be the %s.") % name for name in repeated])
    records = [(row.number, dict(zip(meanings, row.cells, strict=False))) for row in body]
    return [
        (number, cells | {"table": table})
        for number, cells in records
        if (table := parse_table_label(cells.get("table", "")))
    ]


def _meaning(heading: str) -> str:
    return next(
        (name for name, pattern in HEADINGS.items() if heading_matches(heading, pattern)), ""
    )
