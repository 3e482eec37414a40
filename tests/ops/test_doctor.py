import io
import json
import socket
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from wsgiref.simple_server import make_server

import pytest
from django.core.files.storage import default_storage
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import CommandError, call_command
from django.db import connection

from audit import triggers
from evenhand.ops import address_check, doctor, jobs, probe
from submissions.models import Image
from submissions.services.images import add_image
from tests.accounts.smtp import smtp_server
from tests.factories import make_picture
from tests.ops.commands import manage
from tests.submissions.pictures import resize_pictures


@pytest.fixture
def proxy(world, settings):
    """A sound installation, behind a proxy that adds whatever is put into this dictionary."""
    added, portal = {}, WSGIHandler()

    def behind_proxy(environ, start_response):
        return portal(environ | added, start_response)

    with make_server("127.0.0.1", 0, behind_proxy) as server, smtp_server() as mail:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.GIVEN_URL = settings.BASE_URL = f"http://127.0.0.1:{server.server_port}"
        settings.MAIL_CONFIGURED = True
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mail.port
        jobs.renew_leases([])
        yield added
        server.shutdown()


def faults():
    out, failed = io.StringIO(), True
    with suppress(CommandError):
        call_command("doctor", format="json", stdout=out)
        failed = False
    found = {f["subject"]: f["text"] for f in json.loads(out.getvalue()) if f["level"] == "fault"}
    assert failed == bool(found)
    return found


def test_a_sound_installation_has_no_fault(proxy):
    assert faults() == {}


@pytest.mark.parametrize(
    ("added", "proxies", "advice"),
    [
        ({"HTTP_X_FORWARDED_FOR": "192.0.2.7"}, 0, "share one address's rate limits. Set it to 1."),
        ({"HTTP_X_FORWARDED_FOR": "192.0.2.7"}, 2, "claim any address. Set it to 1."),
        ({"HTTP_HOST": "backend"}, 0, "refuses the host name"),
        ({"HTTP_HOST": "localhost"}, 0, "changes the Host header"),
        ({"PATH_INFO": "/static/evenhand/icon.svg"}, 0, "not as a running portal does"),
    ],
)
def test_a_wrong_proxy_is_explained(proxy, settings, added, proxies, advice):
    proxy |= added
    settings.PROXY_COUNT = proxies
    assert advice in faults()["address"]


def test_https_that_the_portal_cannot_see_is_a_fault(settings, rf):
    settings.HTTPS, seen = True, probe.ProbeResult.of(rf.get("/"))
    assert "X-Forwarded-Proto" in address_check._https(seen).text
    assert address_check._https(replace(seen, secure=True)).level == "ok"


def test_only_the_doctor_learns_the_settings(db, client):
    assert client.get("/healthz", headers={probe.HEADER: "guess"}).content == b"ok\n"
    assert client.get("/healthz", headers=probe.probe_headers()).json()["proxy_count"] == 0


def test_every_broken_part_is_named_in_one_run(proxy, world, settings, freeze):
    world.open_submissions()
    add_image(world.access(world.participant), upload=make_picture())
    resize_pictures()
    default_storage.delete(Image.objects.get().stored_as("small"))
    triggers.remove(connection)
    jobs.cache.delete(jobs.HEARTBEAT)
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = port = not_listening.getsockname()[1]
        settings.BASE_URL, settings.DEBUG = f"http://127.0.0.1:{port}", True
        found = faults()
    expected = {
        "machine": "EVENHAND_DEBUG is on",
        "database": "The audit log can be changed",
        "uploads": "1 of 2 files are missing",
        "worker": "No job worker",
        "mail": "Check EMAIL_URL",
        "address": "does not answer",
    }
    assert [subject for subject, text in expected.items() if text not in found[subject]] == []


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no such limit")
def test_a_database_that_is_running_out_of_connections_is_a_fault(proxy, monkeypatch):
    monkeypatch.setattr(doctor, "BUSY_SHARE", 0)
    assert "connections are taken. Raise max_connections" in faults()["database"]


def test_behind_https_djangos_deployment_check_is_clean(tmp_path):
    behind = {"EVENHAND_URL": "https://portal.example", "EVENHAND_PROXY_COUNT": "1"}
    assert "no issues" in manage(tmp_path, "check", "--deploy", "--fail-level=WARNING", **behind)


def test_a_database_that_is_not_set_up_is_one_fault(proxy):
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM django_migrations")
        cursor.execute("DROP TABLE shared_cache")
    assert faults().keys() - {"address"} == {"database"}
