"""Reads a file, plans its import, and writes all of the plan or none of it."""

from django.db import transaction
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile, Conflict
from evenhand.core.progress import Progress, no_progress
from evenhand.imports.actions import EVENT_IMPORTED, FILE_IMPORTED
from evenhand.imports.batch import Batch
from evenhand.imports.options import ImportOptions
from evenhand.imports.planning.planner import make_plan
from evenhand.imports.planning.rounds import is_valid_criterion
from evenhand.imports.reading.files import read_file
from evenhand.imports.reading.values import InvalidRow
from evenhand.imports.report import ImportReport, changes_anything
from evenhand.lifecycle.services import save_new_event
from events.access import Access, Permission
from events.models import Event, Prize
from judging.scoresheets.source import SourceFile
from judging.services.rounds import create_first_round

# How far the bar is, in percent, once the file is read and once the plan is made.
PERCENT_READ, PERCENT_PLANNED = 15, 45


def read_batch(event: Event, source: SourceFile, options: ImportOptions) -> Batch:
    prizes = Prize.objects.filter(event=event.pk).values_list("name", flat=True)
    try:
        return read_file(source, options, zone=event.zone, prizes=list(prizes))
    except InvalidRow as fault:  # A name in a score sheet, which no one row holds.
        raise BadFile([capfirst(str(fault))]) from None


def preview_import(access: Access, batch: Batch, options: ImportOptions) -> ImportReport:
    """Return what the import would do. It takes no lock, so a large file keeps nobody waiting."""
    access.require_writable(Permission.MANAGE)
    return make_plan(access, batch, options).report.build(batch.reading)


def apply_import(
    access: Access,
    batch: Batch,
    options: ImportOptions,
    *,
    previewed: str = "",
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportReport:
    """Write the batch into the event, which is saved first if it is the operator's new one.

    `previewed` is the digest of a report that the import has to match.
    """
    event, is_new = access.event, not access.event.pk
    with access.writing(Permission.MANAGE) as log:
        if is_new:
            save_new_event(event)
            create_first_round(event, list(filter(is_valid_criterion, batch.criteria)))
        progress(PERCENT_READ, 100)
        plan = make_plan(access, batch, options, is_new_event=is_new)
        report = plan.report.build(batch.reading)
        if previewed not in ("", report["digest"]):
            message = _("The event has changed since the preview. Look at the new one.")
            raise Conflict(message, code="stale_preview")
        if dry_run:
            transaction.set_rollback(True)
            return report
        if report["questions"]:
            raise BadFile(report["questions"])
        start, share = PERCENT_PLANNED, 100 - PERCENT_PLANNED
        plan.save(log, lambda done, total: progress(start + share * done // max(total, 1), 100))
        if is_new:
            counts = {name: report["counts"][name] for name in ("projects", "reviews")}
            log.record(EVENT_IMPORTED, note="", source=event.source_hash, **counts)
        elif changes_anything(report):
            created = sum(tally["created"] for tally in report["tallies"])
            changed = sum(tally["changed"] for tally in report["tallies"])
            log.record(FILE_IMPORTED, created=created, changed=changed)
    return report
