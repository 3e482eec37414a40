"""Django's mail backend here: it queues in the caller's transaction, and jobs do the sending."""

import logging
import smtplib
from collections.abc import Sequence
from datetime import timedelta
from email.utils import make_msgid, parseaddr
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends import smtp
from django.core.mail.backends.base import BaseEmailBackend
from django.core.mail.message import sanitize_address
from django.db import transaction
from django.utils import timezone
from django_tasks import task

from events.mail.models import OutgoingMail
from events.models import User

RETRY_DELAYS = [timedelta(minutes=minutes) for minutes in (0.5, 2, 10, 60, 360)]

logger = logging.getLogger(__name__)


class QueueBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        if not settings.MAIL_CONFIGURED:
            return 0
        with transaction.atomic():
            return sum(_queue(message) for message in email_messages)


@task(queue_name="mail")
def deliver(mail_id: int, failures: int = 0) -> None:
    mail = OutgoingMail.objects.filter(pk=mail_id).first()
    if mail is None:
        return
    try:
        _send(mail)
    except (OSError, ValueError) as error:
        retry = failures < len(RETRY_DELAYS) and not _is_permanent(error)
        # Logged and not raised: the job table would keep the text, which may hold the address.
        logger.warning("Mail %d %s: %r", mail_id, "is delayed" if retry else "was given up", error)
        if retry:
            later = timezone.now() + RETRY_DELAYS[failures]
            deliver.using(run_after=later, priority=-1).enqueue(mail_id, failures + 1)
            return
    mail.delete()


def _queue(message: EmailMessage) -> bool:
    """Queue a row for each recipient, so that one bad address affects none of the rest."""
    addresses = {parseaddr(recipient)[1].lower() for recipient in message.recipients()}
    demo = User.objects.filter(is_demo=True, email__in=addresses).values_list("email", flat=True)
    addresses -= set(demo)
    # Django would ask DNS for this machine's name, which stalls where there is no network.
    domain = urlsplit(settings.BASE_URL).hostname
    message.extra_headers = {"Message-ID": make_msgid(domain=domain), **message.extra_headers}
    content = message.message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
    for address in sorted(addresses):
        mail = OutgoingMail.objects.create(
            sender=message.from_email, recipient=address, content=content
        )
        deliver.enqueue(mail.pk)
    return bool(addresses)


def _send(mail: OutgoingMail) -> None:
    sender, recipient = (sanitize_address(a, "utf-8") for a in (mail.sender, mail.recipient))
    backend = smtp.EmailBackend()
    try:
        backend.open()
        assert backend.connection
        backend.connection.sendmail(sender, [recipient], bytes(mail.content))
    finally:
        # A server that hangs up rudely has still taken the message.
        backend.fail_silently = True
        backend.close()


def _is_permanent(error: Exception) -> bool:
    """Return whether the server has refused the recipient for good."""
    return isinstance(error, smtplib.SMTPRecipientsRefused) and all(
        code >= 500 for code, _text in error.recipients.values()
    )
