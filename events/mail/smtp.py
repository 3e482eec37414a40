"""The conversation with the mail server, and what its refusals mean."""

import re
import smtplib
from contextlib import suppress
from email import message_from_bytes, policy

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend
from django.core.mail.message import sanitize_address

# A server refuses a sender, a client or relaying in its answer to the recipient, too. These
# statuses of RFC 3463 are about the recipient alone; some servers give only words.
RECIPIENT_STATUS = re.compile(rb"[45]\.(1\.([1-46]|10)|2\.[12])\b")
RECIPIENT_WORDS = re.compile(
    rb"(?![45]\.\d)(?!.*\b(sender|relay\w*|auth\w*|client|host)\b)"
    rb".*\b(user|mailbox|recipient|unknown|unroute?able)\b",
    re.IGNORECASE | re.DOTALL,
)


class Session:
    """One connection to the mail server, which is kept from message to message."""

    def __init__(self) -> None:
        self.backend = EmailBackend()

    def open(self) -> smtplib.SMTP:
        """Return the connection, which is a new one if the server has hung up."""
        with suppress(OSError):
            if self.backend.connection and self.backend.connection.noop()[0] == 250:
                return self.backend.connection
        self.close()
        try:
            self.backend.open()
        except BaseException:
            self.close()  # Django keeps a connection whose password was refused.
            raise
        assert self.backend.connection
        return self.backend.connection

    def close(self) -> None:
        with suppress(OSError):  # A server that hangs up rudely has still taken the messages.
            self.backend.close()


def send(connection: smtplib.SMTP, recipient: str, content: bytes) -> None:
    """Send as today's EMAIL_FROM, so that correcting it frees the mail that it held up."""
    message = message_from_bytes(content, policy=policy.compat32.clone(linesep="\r\n"))
    message.replace_header("From", _sender())
    try:
        address = sanitize_address(recipient, "utf-8")
    except ValueError:
        raise smtplib.SMTPRecipientsRefused({recipient: (553, b"5.1.3 Bad address")}) from None
    connection.sendmail(_sender(), [address], message.as_bytes())


def try_sender(connection: smtplib.SMTP, recipient: str) -> str | None:
    """Go as far as sending a message, and return any refusal that is not the recipient's."""
    code, text = connection.mail(_sender())
    if code < 400:
        code, text = connection.rcpt(sanitize_address(recipient, "utf-8"))
    if code < 400 or blames_recipient(text):
        return None
    return f"{code} {text.decode(errors='replace')}"


def blames_recipient(answer: bytes) -> bool:
    return bool(RECIPIENT_STATUS.match(answer) or RECIPIENT_WORDS.match(answer))


def _sender() -> str:
    return sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8")
