"""One signed POST, to the Standard Webhooks specification. Nothing here uses the database."""

import socket
import ssl
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPResponse
from threading import Timer
from urllib.parse import SplitResult, urlsplit, urlunsplit

from django.utils import timezone
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _
from standardwebhooks import Webhook as Signer

from events.webhooks.addresses import allowed_addresses, private_address_message

TIME_LIMIT: float = 15


@dataclass(frozen=True)
class SendResult:
    milliseconds: int
    status: int | None = None
    error: str = ""
    retry_after: int = 0

    @property
    def succeeded(self) -> bool:
        return self.status in range(200, 300)


def send(url: str, *, message_id: str, body: str, secrets: list[str]) -> SendResult:
    now, start = timezone.now(), time.monotonic()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Evenhand",
        "Connection": "close",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Signer(key).sign(message_id, now, body) for key in secrets),
    }
    status, error, wait = None, "", ""
    try:
        response = _post(urlsplit(url), headers, body.encode(), deadline=start + TIME_LIMIT)
        status, wait = response.status, response.getheader("Retry-After", "")
    except Exception as failure:  # Whatever it is, the dispatcher waits for a result.
        error = _explain(failure, late=time.monotonic() >= start + TIME_LIMIT)
    milliseconds = round((time.monotonic() - start) * 1000)
    return SendResult(milliseconds, status, error, int(wait[:9]) if wait.isdecimal() else 0)


def _post(url: SplitResult, headers: dict[str, str], body: bytes, deadline: float) -> HTTPResponse:
    """POST with no proxy and no redirects. The response's body is never read."""
    host, secure = (url.hostname or "").encode("idna").decode(), url.scheme == "https"
    with closing(HTTPConnection(host, url.port or (443 if secure else 80))) as connection:
        connection.default_port = 443 if secure else 80  # Which it leaves out of Host.
        connection.sock = _connect(host, connection.port, deadline)
        # A socket's timeout starts again with each byte, so a trickle would never run into it.
        with connection.sock.dup() as handle:
            watchdog = Timer(deadline - time.monotonic(), _hang_up, [handle])
            watchdog.start()
            try:
                if secure:
                    connection.sock = _tls().wrap_socket(connection.sock, server_hostname=host)
                target = iri_to_uri(urlunsplit(("", "", url.path or "/", url.query, "")))
                connection.request("POST", target, body, headers)
                with connection.getresponse() as response:
                    return response
            finally:
                watchdog.cancel()


def _connect(host: str, port: int, deadline: float) -> socket.socket:
    addresses = allowed_addresses(host, port)
    failure: OSError = PrivateAddress()
    for tried, address in enumerate(addresses):
        share = max(deadline - time.monotonic(), 0.01) / (len(addresses) - tried)
        try:
            connection = socket.create_connection((address, port), share)
        except OSError as error:
            failure = error
        else:
            connection.settimeout(TIME_LIMIT)
            return connection
    raise failure


class PrivateAddress(OSError):
    pass


def _hang_up(handle: socket.socket) -> None:
    with suppress(OSError):
        handle.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _explain(failure: Exception, *, late: bool) -> str:
    """Describe a failure without its own text, which may quote what the receiver sent."""
    if late or isinstance(failure, TimeoutError):
        return _("No answer within %d seconds.") % TIME_LIMIT
    match failure:
        case PrivateAddress():
            return private_address_message()
        case socket.gaierror() | UnicodeError():
            return _("The host's name was not found.")
        case ssl.SSLCertVerificationError():
            return _("Its certificate is not trusted: %s") % failure.verify_message
        case ConnectionRefusedError():
            return _("The connection was refused.")
    return _("The connection failed (%s).") % type(failure).__name__
