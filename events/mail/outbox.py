"""Django's mail backend here: it queues in the caller's transaction, for the job worker to send."""

from collections.abc import Sequence
from email.utils import make_msgid, parseaddr
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from evenhand.core.transactions import writing
from events.mail.models import OutgoingMail, Priority
from events.models import User


class QueueBackend(BaseEmailBackend):
    def __init__(self, priority: Priority = Priority.AWAITED, **options: Any) -> None:
        super().__init__(**options)
        self.priority = priority

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        if not settings.MAIL_CONFIGURED:
            return 0
        with writing():
            return sum(map(self._queue, email_messages))

    def _queue(self, message: EmailMessage) -> bool:
        """Queue a row for each recipient, so that one bad address affects none of the rest."""
        addresses = {parseaddr(recipient)[1].lower() for recipient in message.recipients()}
        demo = User.objects.filter(is_demo=True, email__in=addresses)
        addresses -= set(demo.values_list("email", flat=True))
        # Django would ask DNS for this machine's name, which stalls where there is no network.
        domain = urlsplit(settings.BASE_URL).hostname
        message.extra_headers = {"Message-ID": make_msgid(domain=domain), **message.extra_headers}
        content = message.message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
        for address in sorted(addresses):
            OutgoingMail.objects.create(recipient=address, content=content, priority=self.priority)
        return bool(addresses)
