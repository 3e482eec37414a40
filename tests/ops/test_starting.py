import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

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


def test_starting_loads_no_library_that_only_some_requests_need(tmp_path):
    script = (
        "import sys, django; django.setup()\n"
        "from evenhand.ops.server import load_application; load_application()\n"
        "import evenhand.ops.management.commands.work\n"
        "print(*sys.modules)"
    )
    settings = {"DJANGO_SETTINGS_MODULE": "evenhand.settings", "EVENHAND_DATA_DIR": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | settings)
    loaded = set(output.decode().split())
    assert "judging.engine" in loaded
    assert loaded & LOADED_ON_USE == set()
