"""The one way in for imported rows: plan, then write all of the plan or none of it."""

from django.db import transaction
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.errors import BadFile, Conflict
from evenhand.core.progress import Progress, no_progress
from evenhand.imports.actions import EVENT_IMPORTED, FILE_IMPORTED
from evenhand.imports.batch import Batch
from evenhand.imports.options import Options
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.planning.planner import make_plan
from evenhand.imports.planning.rounds import fits_a_rubric
from evenhand.imports.reading.source import Source
from evenhand.imports.report import ImportReport, changes_anything
from evenhand.lifecycle.services import save_new_event
from events.access import Access, Permission
from events.models import Event, Prize
from judging.services.rounds import create_first_round

# How far the bar is, in percent, once the file is read and once the plan is made.
READ, PLANNED = 15, 45


def read_for(event: Event, source: Source, options: Options) -> Batch:
    prizes = Prize.objects.filter(event=event.pk).values_list("name", flat=True)
    return source.batch(options, zone=event.zone, prizes=list(prizes))


def preview(access: Access, batch: Batch, options: Options) -> ImportReport:
    """Takes no lock, so that a large file keeps nobody waiting."""
    access.require_writable(Permission.MANAGE)
    return make_plan(access, batch, options).report(batch.reading)


def carry_out(
    access: Access,
    batch: Batch,
    options: Options,
    *,
    previewed: str = "",
    progress: Progress = no_progress,
) -> ImportReport:
    """`previewed` is the digest of a report that this import has to match."""
    with access.writing(Permission.MANAGE) as log:
        progress(READ, 100)
        plan = make_plan(access, batch, options)
        report = plan.report(batch.reading)
        if previewed not in ("", report["digest"]):
            message = _("The event has changed since the preview. Look at the new one.")
            raise Conflict(message, code="stale_preview")
        _write(plan, report, log, progress)
        if changes_anything(report):
            created = sum(tally["created"] for tally in report["tallies"])
            changed = sum(tally["changed"] for tally in report["tallies"])
            log.record(FILE_IMPORTED, created=created, changed=changed)
    return report


def found_event(
    event: Event,
    batch: Batch,
    options: Options,
    *,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportReport:
    """For the operator: store a new event with the batch in it."""
    access = Access.for_operator(event)
    with access.writing(Permission.MANAGE) as log:
        save_new_event(event)
        create_first_round(event, list(filter(fits_a_rubric, batch.criteria)))
        progress(READ, 100)
        plan = make_plan(access, batch, options, is_new_event=True)
        report = plan.report(batch.reading)
        if dry_run:
            transaction.set_rollback(True)
            return report
        _write(plan, report, log, progress)
        counts = {name: report["counts"][name] for name in ("projects", "reviews")}
        log.record(EVENT_IMPORTED, note="", source=event.source_hash, **counts)
    return report


def _write(plan: ImportPlan, report: ImportReport, log: Log, progress: Progress) -> None:
    if report["questions"]:
        raise BadFile(report["questions"])
    share = 100 - PLANNED
    plan.save(log, lambda done, total: progress(PLANNED + share * done // max(total, 1), 100))
