import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module

import pytest

from audit.actions import ACTIONS
from benchmarks.load.processes import free_port
from tests.live.conftest import serving
from tests.live.test_serve import fetch
from tests.ops.commands import ROOT, manage


@pytest.mark.slow
def test_first_starts_at_the_same_moment_take_turns(tmp_path):
    def start():
        return stack.enter_context(serving(tmp_path, "--workers=1", DATABASE_URL=""))

    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        starts = [threads.submit(start), threads.submit(start)]
        manage(tmp_path, "migrate")
        assert [fetch(f"{each.result().url}/healthz")[0] for each in starts] == [200, 200]


@pytest.mark.parametrize("name", [".", "uploads", "evenhand.sqlite3"])
def test_the_portal_does_not_start_where_it_cannot_write(tmp_path, name):
    (tmp_path / "uploads").mkdir()
    (tmp_path / "evenhand.sqlite3").touch()
    (tmp_path / name).chmod(0o500)
    variables = {"EVENHAND_DATA_DIR": str(tmp_path), "EVENHAND_SECRET_KEY": "k", "DATABASE_URL": ""}
    # Root would write there anyway, so it gives that right up.
    ordinary = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    done = subprocess.run(
        [*ordinary, sys.executable, ROOT / "manage.py", "serve", f"--bind=127.0.0.1:{free_port()}"],
        env=os.environ | variables | {"DJANGO_SETTINGS_MODULE": "evenhand.settings"},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.stderr.startswith(f"CommandError: Cannot write to {tmp_path / name}. ")


def test_a_disk_that_has_turned_read_only_fails_the_health_check(db, client, settings, monkeypatch):
    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr(os, "access", lambda path, mode: path != settings.DATA_DIR)
    answer = client.get("/healthz")
    assert (answer.status_code, answer.text) == (503, "the disk takes no writes\n")


LOADED_ON_USE = {
    *("scipy.linalg", "scipy.sparse", "scipy.special", "scipy.stats"),
    *("boto3", "botocore.client", "clevercsv", "fido2", "rich", "segno"),
    *("allauth.socialaccount.providers.oauth2", "jwt"),
}


def words_printed(script, data_dir):
    settings = {"DJANGO_SETTINGS_MODULE": "evenhand.settings", "EVENHAND_DATA_DIR": str(data_dir)}
    command = [sys.executable, "-c", f"import sys, django; django.setup()\n{script}"]
    output = subprocess.check_output(command, env=os.environ | settings | {"DATABASE_URL": ""})
    return set(output.decode().split())


def test_starting_loads_no_library_that_only_some_requests_need(tmp_path):
    script = (
        "from evenhand.ops.server import load_application; load_application()\n"
        "import evenhand.ops.management.commands.work\n"
        "print(*sys.modules)"
    )
    loaded = words_printed(script, tmp_path)
    assert "judging.engine" in loaded
    assert loaded & LOADED_ON_USE == set()


def test_a_command_loads_no_views_and_still_knows_every_audited_action(tmp_path):
    script = (
        "from django.core.management import execute_from_command_line as run\n"
        "run(['evenhand', 'plan_event', '--projects=20', '--judges=5'])\n"
        "from audit.actions import ACTIONS; print(*ACTIONS, *sys.modules)"
    )
    printed = words_printed(script, tmp_path)
    import_module("evenhand.urls")
    assert ACTIONS.keys() <= printed
    assert printed & {"evenhand.urls", "events.admin", "PIL", "psycopg", "pydantic"} == set()


def test_the_job_worker_starts_without_the_api(tmp_path):
    script = "import evenhand.ops.management.commands.work; print(*sys.modules)"
    assert words_printed(script, tmp_path) & {"rest_framework.serializers", "pydantic"} == set()


def test_the_admin_is_checked_though_it_loads_late(tmp_path):
    script = (
        "from django.contrib import admin; admin.site.check(None)\n"
        "print(*(model.__name__ for model in admin.site._registry))"
    )
    assert {"Event", "Round", "Project"} <= words_printed(script, tmp_path)
