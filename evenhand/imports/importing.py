"""Reads a file, plans its import, and writes all of the plan or none of it."""

from collections.abc import Callable
from itertools import count

from django.db import transaction
from django.db.models import Max
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from audit.models import Entry
from audit.services import Log
from evenhand.core.errors import BadFile, Conflict
from evenhand.core.progress import Progress, no_progress
from evenhand.core.snapshot import snapshot
from evenhand.imports.actions import EVENT_IMPORTED, FILE_IMPORTED
from evenhand.imports.batch import Batch
from evenhand.imports.options import ImportOptions
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.planning.planner import make_plan
from evenhand.imports.planning.rounds import is_valid_criterion
from evenhand.imports.reading.answers import AnswerReader
from evenhand.imports.reading.files import read_file
from evenhand.imports.reading.values import InvalidRow
from evenhand.imports.report import ImportReport, changes_anything
from evenhand.lifecycle.services import save_new_event
from events.access import Access, Permission
from events.models import Event, Prize
from judging.models import Round
from judging.scoresheets.source import SourceFile
from judging.services.rounds import create_first_round

# How far the bar is, in percent, once the file is read and once the plan is made.
PERCENT_READ, PERCENT_PLANNED = 25, 70
MAX_TRIES = 3


def read_batch(event: Event, source: SourceFile, options: ImportOptions) -> Batch:
    prizes = Prize.objects.filter(event=event.pk).values_list("name", flat=True)
    answers = AnswerReader.of(event)
    rounds = Round.objects.filter(event=event.pk).select_related("rubric")
    rubrics = [round.rubric for round in rounds]
    try:
        return read_file(
            source, options, zone=event.zone, prizes=list(prizes), answers=answers, rubrics=rubrics
        )
    except InvalidRow as fault:  # A name in a score sheet, which no one row holds.
        raise BadFile([capfirst(str(fault))]) from None


def apply_import(
    access: Access,
    batch: Batch,
    options: ImportOptions,
    *,
    previewed: str = "",
    dry_run: bool = False,
    claim: Callable[[], object] = lambda: True,
    progress: Progress = no_progress,
) -> ImportReport:
    """Write the batch into the event, which is saved first if it is the operator's new one.

    The plan is made without the event's lock, and made again if the event changes meanwhile. It has
    to match the `previewed` digest. Nothing is written unless `claim` succeeds under the lock.
    """
    access.require_writable(Permission.MANAGE)
    event, tries = access.event, count(1)
    first_round = None if event.pk else _try_out(event, batch)
    entries = Entry.objects.filter(chain=event.chain)

    def checked_plan() -> tuple[ImportPlan, ImportReport]:
        progress(PERCENT_READ, 100)
        plan = make_plan(access, batch, options, first_round)
        report = plan.report.build(batch.reading)
        if previewed not in ("", report["digest"]):
            message = _("The event has changed since the preview. Look at the new one.")
            raise Conflict(message, code="stale_preview")
        if report["questions"] and not dry_run:
            raise BadFile(report["questions"])
        return plan, report

    while True:
        with snapshot():
            seen = entries.aggregate(last=Max("number", default=0))["last"]
            plan, report = checked_plan()
        if dry_run:
            return report
        with access.writing(Permission.MANAGE) as log:
            if entries.filter(number__gt=seen).exclude(action__regex=_harmless(batch)).exists():
                if next(tries) < MAX_TRIES:
                    continue
                plan, report = checked_plan()  # An event that never rests has to wait for it.
            if claim():
                _write(plan, report, log, progress)
            return report


def _harmless(batch: Batch) -> str:
    """Return a pattern for the audit actions that cannot change this batch's plan."""
    judges_work = "" if batch.reviews or batch.comparisons else "|review|comparison|floor.tapped"
    return f"^(request|ballot|comment|webhook{judges_work})([.]|$)"


def _create(event: Event, batch: Batch) -> Round:
    event.pk, event._state.adding = None, True
    save_new_event(event)
    return create_first_round(
        event, list(filter(is_valid_criterion, batch.criteria)), points=batch.points
    )


def _try_out(event: Event, batch: Batch) -> Round:
    """Return a new event's first round as it will be. Both get a key that nothing refers to."""
    with transaction.atomic():
        round = _create(event, batch)
        transaction.set_rollback(True)
    event.pk = round.pk = round.event_id = -1
    return round


def _write(plan: ImportPlan, report: ImportReport, log: Log, progress: Progress) -> None:
    if plan.first_round:
        _create(plan.event, plan.batch)
    start, share = PERCENT_PLANNED, 100 - PERCENT_PLANNED
    plan.save(log, lambda done, total: progress(start + share * done // max(total, 1), 100))
    if plan.first_round:
        counts = {name: report["counts"][name] for name in ("projects", "reviews")}
        log.record(EVENT_IMPORTED, note="", source=plan.event.source_hash, **counts)
    elif changes_anything(report):
        created = sum(tally["created"] for tally in report["tallies"])
        changed = sum(tally["changed"] for tally in report["tallies"])
        log.record(FILE_IMPORTED, created=created, changed=changed)
