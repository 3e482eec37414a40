"""What an operator is told about a slip in the settings."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from evenhand.settings import reading
from tests.ops.commands import manage


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (reading.database, "nonsense"),
        (reading.database, "mysql://me:secret@db.example/evenhand"),
        (reading.database, "postgres://me:sec/ret@db.example/evenhand"),
        (reading.database, "postgres://me:12/secret@db.example/evenhand"),
        (reading.database, "postgres://me:secret@db.example"),
        (reading.database, "sqlite://"),
        (reading.mail_server, "smtp.example.org"),
        (reading.mail_server, "smtp+tls://me:12/secret@mx.example"),
        (reading.mail_server, "smtps://mx.example:465"),  # It would wait for STARTTLS in vain.
        (reading.origin, "judging.example.org"),
        (reading.origin, "https://example.org/judging"),
        (reading.origin, "http://example.org:port"),
        (reading.sender, "Hack Night"),
        (reading.sender, "Hack, Night <hello@example.org>"),
        (reading.positive, "0"),
        (reading.count, "-1"),
        (reading.count, "yes"),
        (reading.networks, "office"),
    ],
)
def test_a_wrong_value_is_refused_by_name_and_not_quoted(monkeypatch, parse, text):
    monkeypatch.setenv("SETTING", text)
    with pytest.raises(ImproperlyConfigured, match=r"^SETTING should look like this$"):
        reading.read("SETTING", parse, like="this")


def test_values_mean_what_the_operator_meant(monkeypatch):
    assert reading.origin("HTTPS://Judging.example.org/") == "https://judging.example.org"
    assert reading.mail_server("smtp+tls://mx.example")["EMAIL_PORT"] == 587
    monkeypatch.setenv("SETTING", "$ecret")
    assert reading.required("SETTING") == "$ecret"
    monkeypatch.setenv("SETTING", "")
    assert reading.read("SETTING", reading.count, like="1") is None


@pytest.mark.parametrize(
    ("name", "value", "start"),
    [
        ("DATABASE_URL", "nonsense", "DATABASE_URL should look like postgres://"),
        ("DATABASE_URL", "sqlite:///{tmp}/no/db", "Cannot use the database: unable to open"),
        ("EVENHAND_DATA_DIR", "{tmp}/file", "Cannot use the data directory"),
        ("EVENHAND_SECRET_KEY", "$KEY", "EVENHAND_SECRET_KEY starts with $"),
    ],
)
def test_a_command_ends_with_one_line_that_names_the_cause(tmp_path, name, value, start):
    (tmp_path / "file").touch()
    told = manage(tmp_path, "verify_audit", status=1, **{name: value.format(tmp=tmp_path)})
    assert [line[: len(start)] for line in told.splitlines()] == [start]
