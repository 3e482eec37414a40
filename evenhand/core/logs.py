"""A log formatter that removes secrets, so that logs can be pasted into a bug report."""

import logging
import re

from django.conf import settings

from evenhand.core.outages import find_outage

# What follows a slash in an address, but not in a traceback's `File "…"` line.
ADDRESS = re.compile(r'(?P<file>^\s*File ".*)|/[^\s\'"]*', re.MULTILINE)
# Every link's secret is longer than this, whichever feature made it. Ids are shorter.
LINK_SECRET = re.compile(r"[^/?]{20,}|(?<=\?).+")
TOKEN = re.compile(r"evh_[\w-]+|(?<=Bearer )\S+")
# PostgreSQL quotes the row that it refused.
ROW = re.compile(r"(?<=DETAIL:  ).+")
HIDDEN = "…"


class RedactingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%SZ")

    def format(self, record: logging.LogRecord) -> str:
        if outage := find_outage(record.exc_info[1] if record.exc_info else None):
            # It fails every request alike, and tracebacks would bury it or fill the disk.
            cause = f"{record.getMessage()}: {' '.join(str(outage).split())}"
            record = logging.makeLogRecord(
                vars(record) | {"msg": cause, "args": (), "exc_info": None, "exc_text": None}
            )
        return without_secrets(super().format(record))


def without_secrets(text: str) -> str:
    for secret in filter(None, _configured_secrets()):
        text = text.replace(secret, HIDDEN)
    text = ADDRESS.sub(lambda found: found["file"] or LINK_SECRET.sub(HIDDEN, found[0]), text)
    return ROW.sub(HIDDEN, TOKEN.sub(HIDDEN, text))


def _configured_secrets() -> list[str | None]:
    return [
        settings.SECRET_KEY,
        settings.EMAIL_HOST_PASSWORD,
        *(provider["client_secret"] for provider in settings.SIGN_IN_PROVIDERS.values()),
        settings.DATABASES["default"].get("PASSWORD"),
        settings.STORAGES["default"].get("OPTIONS", {}).get("secret_key"),
    ]
