"""The one reader for every imported table: CSV or XLSX bytes to rows of text."""

import json
import re

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile

MAX_BYTES = 50 * 2**20
# PostgreSQL refuses NUL, and no encoding can write half of a surrogate pair.
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BadFile([_("The file is over the limit of {size} MB.").format(size=MAX_BYTES >> 20)])


def quoted(text: str, limit: int = 60) -> str:
    """Text from a file as a message may show it: short, on one line, with no control codes."""
    short = text if len(text) <= limit else text[: limit - 1] + "…"
    return json.dumps(short, ensure_ascii=not short.isprintable())
