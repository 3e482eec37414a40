"""The audit log's tables. Its hashes are checked once it is in the database."""

import re
from collections.abc import Iterator
from functools import cache
from string import Formatter

from django.db.models import Q
from django.utils.translation import gettext as _

from audit.actions import ACTIONS
from audit.models import Chain, Entry, Note
from evenhand.archives.table import ArchiveTable, Rows, event_of
from evenhand.core.tabular.reader import quoted
from evenhand.core.typed_json import OpenObject

UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
ACTOR = re.compile(rf"operator|sponsor|system|visitor|person:[\w-]+|user:{UUID}")


def set_chain_key(chain: Chain, rows: Rows) -> None:
    chain.key = event_of(rows).chain


def check_entry(entry: Entry, rows: Rows) -> Iterator[str]:
    """Check that the log's page can put the entry into words."""
    facts = _facts_by_action().get(entry.action)
    if facts is None:
        yield _("This release has no action %s. A newer one may have.") % quoted(entry.action)
    elif not facts <= entry.data.keys() or "account" in entry.data:
        yield _("Its data are not those of its action.")
    if not ACTOR.fullmatch(entry.actor):
        yield _("%s is not an actor.") % quoted(entry.actor)


@cache
def _facts_by_action() -> dict[str, set[str]]:
    return {
        code: {name for _text, name, *_how in Formatter().parse(str(action.sentence)) if name}
        for code, action in ACTIONS.items()
    }


TABLES = [
    ArchiveTable(
        "audit_head",
        Chain,
        "length head",
        within=lambda event: Q(key=event.chain),
        left_out={"key": "It is the event's uid, so no archive can name another chain."},
        on_restore=set_chain_key,
    ),
    ArchiveTable(
        "audit_entries",
        Entry,
        "number at actor action data previous hash",
        within=lambda event: Q(chain=event.chain),
        order="number",
        json_types={"data": OpenObject},
        check=check_entry,
    ),
    ArchiveTable(
        "audit_notes", Note, "entry text", within=lambda event: Q(entry__chain=event.chain)
    ),
]
