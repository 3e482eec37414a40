"""Sends the queued mail: the most pressing first, over one connection, and batches at a pace."""

import logging
import smtplib
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from events.mail import smtp
from events.mail.models import LONG_WAIT, OutgoingMail, Priority

RETRY_DELAYS = [timedelta(minutes=minutes) for minutes in (0.5, 2, 10, 60)]
MAX_POSTPONEMENTS = 10  # Of one recipient, such as one whose mailbox is full: about seven hours.
LEASE = timedelta(seconds=30)
BURST = 20  # Of bulk mail, before the pace sets in.
MAX_PAUSE_SECONDS = 120

logger = logging.getLogger(__name__)


class MailDispatcher:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.session, self.clock = smtp.Session(), clock
        self.bulk_at = self.resume_at = float("-inf")
        self.pause = 1

    def work(self) -> None:
        """Send all that is due and that the pace allows."""
        while self.clock() >= self.resume_at:
            due = OutgoingMail.objects.filter(due_at__lte=timezone.now())
            if not (mail := due.first()):
                self.session.close()
                return
            if mail.priority == Priority.BULK and self.clock() < self.bulk_at:
                # Mail that only waits its turn in a long batch must not look overdue.
                now = timezone.now()
                due.filter(due_at__lt=now - LONG_WAIT / 2).update(due_at=now)
                return
            # The lease keeps other instances off it, and runs out if this one is killed.
            if (connection := self._connect()) and due.filter(pk=mail.pk).update(
                due_at=timezone.now() + LEASE
            ):
                self._deliver(connection, mail)

    def _connect(self) -> smtplib.SMTP | None:
        """Return the connection, or pause all mail: a sign-in for each would get us locked out."""
        try:
            connection = self.session.open()
        except (OSError, ValueError) as error:
            logger.warning("All mail is delayed for %d s: %r", self.pause, error)
            self.resume_at = self.clock() + self.pause
            self.pause = min(2 * self.pause, MAX_PAUSE_SECONDS)
            return None
        self.pause = 1
        return connection

    def _deliver(self, connection: smtplib.SMTP, mail: OutgoingMail) -> None:
        if mail.priority == Priority.BULK:
            gap = 60 / settings.EMAIL_PER_MINUTE
            self.bulk_at = max(self.bulk_at, self.clock() - (BURST - 1) * gap) + gap
        row = OutgoingMail.objects.filter(pk=mail.pk)
        try:
            smtp.send(connection, mail.recipient, bytes(mail.content))
        except (OSError, ValueError) as error:
            if not _is_undeliverable(mail, error):
                logger.warning("Mail %d is delayed: %r", mail.pk, error)
                delay = RETRY_DELAYS[min(mail.failures, len(RETRY_DELAYS) - 1)]
                row.update(due_at=timezone.now() + delay, failures=mail.failures + 1)
                return
            logger.warning("Mail %d was given up: %r", mail.pk, error)
        row.delete()


def _is_undeliverable(mail: OutgoingMail, error: Exception) -> bool:
    """Return whether the recipient has been refused for good. Anything else can be mended."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, text)] = error.recipients.values()
        return smtp.blames_recipient(text) and (code >= 500 or mail.failures >= MAX_POSTPONEMENTS)
    return False
