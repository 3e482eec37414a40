"""Assigns projects to tables."""

from collections.abc import Mapping, Sequence
from itertools import count

from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.models import validate
from evenhand.core.tabular.reader import listed
from events.access import Access, Permission
from judging.floor import actions
from judging.floor.models import Place, Table, bare_label


def set_tables(access: Access, *, places: Mapping[str, Place]) -> int:
    """Put projects, by id, at tables. An empty label takes the table away. Counts the changes."""
    with access.writing(Permission.MANAGE) as log:
        rows = access.event.projects.values_list("external_id", "pk", "table__label", "table__zone")
        now = {project: (pk, (label or "", zone or "")) for project, pk, label, zone in rows}
        if unknown := sorted(set(places) - set(now)):
            raise Invalid({"project": [_("This event has no such id: %s.") % listed(unknown)]})
        moved = []
        for project, (label, zone) in places.items():
            label, zone = bare_label(label), " ".join(zone.split())
            pk, before = now[project]
            if before != (label, zone if label else ""):
                moved.append(Table(project_id=pk, label=label, zone=zone))
        displaced = access.event.projects.filter(
            table__isnull=False, pk__in=[t.project_id for t in moved]
        )
        access.warn_of(
            _("These leave their present tables"),
            displaced.order_by("pk").values_list("version__title", flat=True),
        )
        standing = [table for table in moved if table.label]
        for table in standing:
            validate(table, constraints=False)
        if moved:
            Table.objects.filter(project__in=[table.project_id for table in moved]).delete()
            Table.objects.bulk_create(standing)
            log.record(actions.TABLES_SET, count=len(moved))
    return len(moved)


def number_tables(access: Access, *, zones: Sequence[str] = ()) -> int:
    """Give the lowest free numbers to the projects without a table, in equal runs over the zones.

    A track's projects stand together, since its judges walk only between those.
    """
    with access.writing(Permission.MANAGE):
        taken = set(
            Table.objects.filter(project__event=access.event).values_list("label", flat=True)
        )
        free = (label for label in map(str, count(1)) if label not in taken)
        waiting = access.event.projects.in_judging().filter(table=None).order_by("track", "pk")
        projects, zones = list(waiting.values_list("external_id", flat=True)), zones or [""]
        places = {
            project: (next(free), zones[place * len(zones) // len(projects)])
            for place, project in enumerate(projects)
        }
        return set_tables(access, places=places)
