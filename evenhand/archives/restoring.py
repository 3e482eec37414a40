"""Restoring of an archive as a new event, all or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.models import SITE_CHAIN, Chain
from audit.services import OPERATOR, open_log
from audit.verification import first_break
from evenhand.archives import actions, files
from evenhand.archives.container import OpenArchive
from evenhand.archives.contents import TABLE_OF
from evenhand.archives.reading import first_row, read_rows
from evenhand.archives.table import Rows, event_of
from evenhand.archives.writing import write_rows
from evenhand.core.errors import BadFile, Conflict
from evenhand.core.models import validate
from evenhand.core.progress import Progress, StepCounter, no_progress
from evenhand.core.tabular.reader import quoted
from events.models import Event, Sponsor, User
from judging.floor.models import Floor
from judging.models import RankingRun
from judging.services.runs import compute_run
from submissions.models import Attachment, Image
from voting.models import Ballot, Poll
from voting.models.ballots import UNCHECKED


@dataclass(frozen=True)
class RestoreResult:
    event: Event
    created: bool  # False if this very archive was restored here before.
    counts: dict[str, int]
    warnings: list[str] = field(default_factory=list)


def restore_event(
    file: IO[bytes],
    *,
    admin: User | None = None,
    slug: str | None = None,
    visibility: str | None = None,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> RestoreResult:
    """Restore an archive for the operator or a site admin. It touches no other event or account."""
    archive = OpenArchive(file)
    counts = {"projects": 0, "people": 0, "reviews": 0} | archive.manifest["rows"]
    if earlier := earlier_restore(archive, slug=slug):
        return RestoreResult(earlier, created=False, counts=counts)
    packed = [path for path in archive.members if path.startswith(files.FOLDERS)]
    steps = StepCounter(progress, 2 * sum(counts.values()) + len(packed))
    rows = read_rows(archive, steps)
    event = event_of(rows)
    event.slug, event.visibility = slug or event.slug, visibility or event.visibility
    event.source_hash, event.is_demo = archive.digest(), bool(admin and admin.is_demo)
    sponsors = rows[Sponsor].values()
    event.logo = f"logos/{event.uid}.webp" if files.LOGO in packed else ""
    event.cover = f"logos/{event.uid}-cover.webp" if files.COVER in packed else ""
    for number, sponsor in enumerate(sponsors):
        if files.logo_of(sponsor) in packed:
            sponsor.logo = f"logos/{event.uid}-{number}.webp"
    listed = files.files_of(event, sponsors, rows[Image].values(), rows[Attachment].values())
    wanted = {each.path: each for each in listed}
    if stray := [path for path in packed if path not in wanted]:
        raise BadFile([_("%s is no image or file of any entry.") % stray[0]])
    warnings = list(_warnings(archive, rows))
    with _storing_files(archive, event, [wanted[path] for path in packed], steps, dry_run=dry_run):
        event = _write(rows, steps, actor=admin.actor if admin else OPERATOR, dry_run=dry_run)
    missing = [_("%s is not in the archive.") % p for p in wanted if p not in archive.members]
    return RestoreResult(event, created=True, counts=counts, warnings=warnings + missing)


def earlier_restore(archive: OpenArchive, *, slug: str | None) -> Event | None:
    """Return the event that this very archive made, if any. Raise if another is in its way."""
    event: Event = first_row(archive, TABLE_OF[Event])
    if existing := Event.objects.filter(uid=event.uid).first():
        if existing.source_hash == archive.digest() and slug in (None, "", existing.slug):
            return existing
        message = _("This event is already here as %s. It cannot be on one installation twice.")
        raise Conflict(message % quoted(existing.slug), code="event_exists")
    event.slug = slug or event.slug
    validate(event, constraints=False)
    if Event.objects.filter(slug=event.slug).exists():
        message = _("Another event is called %s. Give this one another short name.")
        raise Conflict(message % quoted(event.slug), code="event_exists")
    return None


@contextmanager
def _storing_files(
    archive: OpenArchive,
    event: Event,
    packed: list[files.ArchivedFile],
    steps: StepCounter,
    *,
    dry_run: bool,
) -> Iterator[None]:
    """Store the files ahead of their rows' transaction, and delete them if that fails."""
    stored = []
    try:
        for file in packed:
            data = archive.read(file.path, limit=file.max_bytes)
            file.check(file.path, data)
            if not dry_run:
                default_storage.delete(file.stored_as)  # A killed restore may have left it.
                stored.append(default_storage.save(file.stored_as, ContentFile(data)))
            steps.advance()
        yield
    except BaseException:
        # If a restore of the same event has just won, the files are now its own.
        if not Event.objects.filter(uid=event.uid).exists():
            for name in stored:
                default_storage.delete(name)
        raise


@transaction.atomic
def _write(rows: Rows, steps: StepCounter, *, actor: str, dry_run: bool) -> Event:
    write_rows(rows, steps)
    event = Event.objects.get(pk=event_of(rows).pk)
    chain, _is_new = Chain.objects.get_or_create(key=event.chain)
    if broken := first_break(chain):
        raise BadFile([_("The audit log breaks at entry %(number)d: %(cause)s.") % vars(broken)])
    pending = RankingRun.objects.filter(round__event=event, state=RankingRun.State.PENDING)
    for run in pending.values_list("pk", flat=True):
        compute_run.enqueue(run)
    with open_log(SITE_CHAIN, actor=actor) as log:
        log.record(actions.RESTORED, event=event.slug, entries=chain.length, head=chain.head)
    transaction.set_rollback(dry_run)
    return event


def _warnings(archive: OpenArchive, rows: Rows) -> Iterator[str]:
    if archive.manifest["made_for"] == "organizer":
        yield _("An organizer's archive has no drafts, and no ballots of a vote that was open.")
    if rows[Ballot] and any(poll.closes_at > timezone.now() for poll in rows[Poll].values()):
        yield _("The community vote is now closed, because voters could otherwise vote again.")
    if any(ballot.flag == UNCHECKED for ballot in rows[Ballot].values()):
        yield _("This archive does not say which ballots were flagged, so they are unchecked.")
    if rows[Floor]:
        yield _("Judges' badges do not move with an event. Print new ones.")
