from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction

from audit import actions, triggers
from audit.models import Chain, Entry, Note
from audit.services import REFUSALS_PER_MINUTE, count_hit, open_log, record_refusal
from audit.verification import ChainBreak, first_break
from tests.concurrency import at_once

NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)


def append(count, chain="site"):
    for number in range(count):
        with open_log(chain, actor="operator") as log:
            log.record(actions.REFUSED, code=f"code-{number}", note=f"note {number}")


def broken():
    return first_break(Chain.objects.get(key="site"))


@contextmanager
def as_database_owner():
    connection.check_constraints()
    triggers.remove(connection)
    yield
    connection.check_constraints()


@pytest.fixture
def five_rows(db):
    append(5)


def test_an_untouched_chain_verifies(five_rows, capsys):
    call_command("verify_audit")
    assert "the site: 5 rows intact" in capsys.readouterr().out


COPY = "SELECT id, number, at, 'forger', action, data, previous, hash, chain_id FROM audit_entry"
COLUMNS = "audit_entry (id, number, at, actor, action, data, previous, hash, chain_id)"


@pytest.mark.parametrize(
    "statements",
    [
        {"sqlite": "UPDATE audit_entry SET actor = 'forger'"},
        {"sqlite": "DELETE FROM audit_entry"},
        {
            "sqlite": f"INSERT OR REPLACE INTO {COLUMNS} {COPY}",
            "postgresql": "TRUNCATE audit_entry CASCADE",
        },
    ],
)
def test_the_database_itself_refuses_to_change_the_log(five_rows, statements):
    connection.check_constraints()
    refused = pytest.raises(DatabaseError, match="append-only")
    with refused, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statements.get(connection.vendor, statements["sqlite"]))
    assert broken() is None


@pytest.mark.parametrize(
    "change",
    [{"actor": "forger"}, {"data": {"code": "x"}}, {"action": "other"}, {"at": NOON}],
)
def test_verify_audit_names_the_first_altered_row(five_rows, change):
    with as_database_owner():
        Entry.objects.filter(number__in=[3, 4]).update(**change)
    with pytest.raises(CommandError, match="the site: row 3 is broken: its content"):
        call_command("verify_audit")


def test_a_row_rewritten_with_a_fitting_hash_breaks_the_next(five_rows):
    with as_database_owner():
        entry = Entry.objects.get(number=2)
        entry.actor = "forger"
        entry.hash = entry.expected_hash()
        entry.save()
    assert broken() == ChainBreak(3, "it does not follow from the row before it")


@pytest.mark.parametrize("number", [1, 3, 5])
def test_a_removed_row_is_missed_even_at_either_end(five_rows, number):
    with as_database_owner():
        Note.objects.filter(entry__number=number).delete()
        Entry.objects.filter(number=number).delete()
    assert broken() == ChainBreak(number, "it is missing")


def test_a_note_can_be_erased_but_not_altered(five_rows):
    Note.objects.filter(entry__number=2).delete()
    assert broken() is None
    Note.objects.filter(entry__number=4).update(text="something else")
    assert broken() == ChainBreak(4, "its note was altered")


def test_a_failed_write_leaves_no_row(five_rows):
    def write_and_fail():
        with open_log("site", actor="operator") as log:
            log.record(actions.REFUSALS_MUTED)
            raise KeyError

    with pytest.raises(KeyError):
        write_and_fail()
    assert (Entry.objects.count(), broken()) == (5, None)


def test_concurrent_writers_cannot_fork_a_chain(committed):
    at_once(*[lambda: append(10)] * 6)
    assert (Entry.objects.count(), broken()) == (60, None)


def test_concurrent_hits_are_all_counted(committed, freeze):
    freeze(NOON)
    totals = at_once(*[lambda: [count_hit("key", seconds=60) for _ in range(10)]] * 6)
    assert sorted(total for some in totals for total in some) == list(range(1, 61))


def test_refusals_are_logged_at_a_bounded_rate_per_actor(db, freeze):
    def refuse(actor):
        record_refusal("site", actor=actor, code="forbidden", request_line="GET /")

    freeze(NOON)
    for _ in range(REFUSALS_PER_MINUTE + 20):
        refuse("visitor")
    refuse("person:other")
    freeze(NOON + timedelta(minutes=1))
    refuse("visitor")
    logged = list(Entry.objects.order_by("number").values_list("actor", "action"))
    assert logged[REFUSALS_PER_MINUTE - 1 :] == [
        ("visitor", "request.refused"),
        ("visitor", "request.muted"),
        ("person:other", "request.refused"),
        ("visitor", "request.refused"),
    ]


def test_the_migrations_that_install_the_triggers_are_up_to_date(db):
    call_command("makemigrations", "--check", "--dry-run")
