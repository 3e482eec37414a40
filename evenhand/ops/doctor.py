"""Checks of each thing that the portal depends on, with advice on what is wrong."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta

from botocore.exceptions import BotoCoreError, ClientError
from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.db import DatabaseError, connection
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from audit import triggers
from evenhand.core.commands import require_schema
from evenhand.core.logs import without_secrets
from evenhand.ops.address_check import check_address
from evenhand.ops.backup import files_in_use
from evenhand.ops.findings import Finding, fault, note, ok
from evenhand.ops.jobs import worker_is_running
from evenhand.ops.starting import unwritable_paths
from events.mail import smtp
from events.mail.models import OutgoingMail
from events.models import Event, User

LONG_WAIT = timedelta(minutes=10)
LOW_SPACE = 500 * 10**6
BUSY_SHARE = 0.8


def run_checks() -> Iterator[tuple[str, Finding]]:
    has_tables = True
    for subject, check in CHECKS.items():
        if check in (_uploads, _worker, _mail) and not has_tables:
            yield subject, note("This can be checked once the database is in order.")
            continue
        try:
            for finding in check():
                yield subject, finding
        except (OSError, DatabaseError, CommandError, BotoCoreError, ClientError) as error:
            has_tables &= check is not _database
            yield subject, fault(without_secrets(" ".join(str(error).split())))


def _machine() -> Iterator[Finding]:
    if settings.DEBUG:
        yield fault("EVENHAND_DEBUG is on, which shows visitors the program's insides.")
    if len(settings.SECRET_KEY) < 32:
        yield fault("EVENHAND_SECRET_KEY is short enough to guess. Use 50 random characters.")
    if settings.DATA_DIR.stat().st_mode & 0o077:
        yield note(f"Other users can open {settings.DATA_DIR}. Close it with chmod 700.")
    for path in dict.fromkeys(unwritable_paths()):
        yield fault(f"{path} cannot be written to. Check its owner, and how its disk is mounted.")
    if (free := shutil.disk_usage(settings.DATA_DIR).free) < LOW_SPACE:
        yield fault(f"Only {free // 10**6} MB are free in {settings.DATA_DIR}.")
    else:
        yield ok(f"{free / 10**9:,.1f} GB are free in {settings.DATA_DIR}.")


def _database() -> Iterator[Finding]:
    require_schema()
    yield ok(f"{connection.display_name} answers, and has had every migration.")
    if missing := triggers.missing(connection):
        yield fault(
            f"The audit log can be changed, since it lacks {', '.join(missing)}. "
            "`serve` puts triggers back when it starts. Run `verify_audit`, too."
        )
    else:
        yield ok("Triggers keep the audit log append-only.")
    if connection.vendor == "postgresql":
        yield from _connections()
    if not User.objects.filter(is_superuser=True, is_demo=False).exists():
        yield note("There is no admin yet. Create one with `createsuperuser`.")
    if Event.objects.filter(is_demo=True).exists():
        yield note("It holds demo events. Give a real event a data directory of its own.")


def _connections() -> Iterator[Finding]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(datid), current_setting('max_connections')::int FROM pg_stat_activity"
        )
        used, allowed = cursor.fetchone()
    if used > BUSY_SHARE * allowed:
        yield fault(
            f"{used} of PostgreSQL's {allowed} connections are taken. "
            "Raise max_connections, or put PgBouncer in front."
        )


def _uploads() -> Iterator[Finding]:
    default_storage.delete(default_storage.save("doctor.txt", ContentFile(b"ok")))
    needed = files_in_use(apps)
    if lost := sorted(name for name in needed if not default_storage.exists(name)):
        yield fault(f"{len(lost):,} of {len(needed):,} files are missing, such as {lost[0]}.")
    else:
        yield ok(f"Files can be stored, and all {len(needed):,} are there.")


def _worker() -> Iterator[Finding]:
    if not worker_is_running():
        yield fault("No job worker is running, so no mail goes out. `serve` starts one.")
        return
    yield ok("A job worker is running.")
    long_ago = timezone.now() - LONG_WAIT
    waiting = DBTaskResult.objects.ready().filter(enqueued_at__lt=long_ago)
    if late := waiting.exclude(run_after__range=(long_ago, timezone.now())).count():
        yield fault(f"Jobs that have waited for over 10 minutes: {late}.")
    if failed := DBTaskResult.objects.failed().count():
        yield note(f"Jobs that failed within a week: {failed}. The log has the causes.")


def _mail() -> Iterator[Finding]:
    if not settings.MAIL_CONFIGURED:
        yield note("EMAIL_URL is not set, so invitations and reset links are handed on by hand.")
        return
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    # Many servers check the sender, and whether it may relay, only once they have a recipient.
    admin = User.objects.filter(is_superuser=True, is_demo=False).order_by("pk").first()
    sender = settings.DEFAULT_FROM_EMAIL
    try:
        with closing(smtp.Session()) as session:
            refusal = smtp.try_sender(session.open(), admin.email if admin else sender)
    except (OSError, ValueError) as error:
        yield fault(f"The mail server at {server} cannot be used: {error}. Check EMAIL_URL.")
    else:
        yield (
            fault(
                f"{server} refuses mail from {sender}: {refusal}. Check EMAIL_FROM and EMAIL_URL."
            )
            if refusal
            else ok(f"The mail server at {server} takes mail from {sender}.")
        )
    if waiting := OutgoingMail.objects.count():
        yield note(f"Messages that wait to be sent: {waiting}.")


CHECKS: dict[str, Callable[[], Iterator[Finding]]] = {
    "machine": _machine,
    "database": _database,
    "uploads": _uploads,
    "worker": _worker,
    "mail": _mail,
    "address": check_address,
}
