"""What earlier releases stored, made by their own code, opens whole in this one."""

import json
import os
import re
import shutil
import subprocess
import sys
from io import StringIO
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.core.management import call_command

from tests.accounts.smtp import smtp_server
from tests.live.conftest import own_database, serving
from tests.ops.commands import ROOT, manage

pytestmark = pytest.mark.slow

COMMITS = {"0.1.0": "e0311d4", "0.2.0": "31096d5"}
# The same address for both releases, so that the links in their answers can be compared.
SITE = {"EVENHAND_URL": "http://localhost", "DATABASE_URL": ""}
figures = re.compile(r"[+−]?\d+(?:\.\d+)?").findall

RUN_JOBS = """
from django.core.management import call_command
from django_tasks_db.models import DBTaskResult

call_command("migrate", verbosity=0)
call_command("verify_audit")
due = list(DBTaskResult.objects.ready().values_list("pk", flat=True))
call_command("db_worker", "--batch", "--no-startup-delay", "--queue-name=*", verbosity=0)
for job in DBTaskResult.objects.filter(pk__in=due):
    # A backup of 0.2.0 leaves out an uploaded archive that is waiting for its job.
    if job.exception_class_path != "builtins.FileNotFoundError" or "restores/" not in job.traceback:
        assert job.status == "SUCCESSFUL", (job.task_path, job.status, job.traceback)
"""


def check_out(release, folder):
    source = subprocess.run(["git", "archive", COMMITS[release]], cwd=ROOT, capture_output=True)
    if source.returncode:
        pytest.skip("needs the repository's history")
    folder.mkdir()
    subprocess.run(["tar", "x"], input=source.stdout, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A folder with the source of 0.2.0, and all that fill_0_2_0.py had it store."""
    folder = tmp_path_factory.mktemp("0.2.0")
    source = check_out("0.2.0", folder / "source")
    fill = f"import runpy; runpy.run_path({str(Path(__file__).with_name('fill_0_2_0.py'))!r})"
    manage(folder / "data", "shell", "-c", fill, source=source, **SITE)
    return folder


@pytest.fixture(scope="module")
def kept(old):
    return json.loads((old / "kept.json").read_text())


def as_the_changelog_says(old, new, place):
    """The old answer, with the changes that the changelog announces."""
    if re.search(r"/(results|scorecards)\b", place) and "movement" in old and old["reviews"] == 2:
        hidden = dict.fromkeys(["raw", "score", "score_low", "score_high", "movement"])
        return old | hidden | {"reason": new["reason"]}
    if {"movement", "reason"} <= old.keys() and figures(old["reason"]) == figures(new["reason"]):
        return old | {"reason": new["reason"]}  # The same figures, in plainer words.
    if old.get("action") == "certificates.issued":  # Reworded, so that it reads for any count.
        is_same = figures(old["sentence"]) == figures(new["sentence"])
        return old | {"sentence": new["sentence"]} if is_same else old
    if "current" in old and "/runs/" in place:  # The engine has a new version.
        return old | {"current": False}
    if place.endswith("/awards"):
        voted = [award for award in new["results"] if award.get("basis") == "vote"]
        return old | {"count": old["count"] + len(voted), "results": old["results"] + voted}
    return old


def lost(old, new, place=""):
    """The places at which `new` does not say what `old` did. It may say more."""
    if place.endswith(".shortlist"):  # A set, which comes in the order that the planner likes.
        old, new = sorted(old), sorted(new)
    if isinstance(old, dict) and isinstance(new, dict):
        old = as_the_changelog_says(old, new, place)
        return [at for key in old for at in lost(old[key], new.get(key), f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [at for pair in zip(old, new, strict=True) for at in lost(*pair, f"{place}[]")]
    if place.endswith(".invitation_url"):  # It may be spelt anew, if the old one still opens.
        old, new = bool(old), bool(new)
    if place.endswith(".sentence"):  # It now names a tie's winners by title, and not by id.
        old, new = old.lower(), new.lower()
    return [] if old == new else [f"{place}: {old!r:.100} is now {new!r:.100}"]


class Caller(requests.Session):
    def __init__(self, server, **headers):
        super().__init__()
        self.url, self.trust_env = server.url, False
        self.headers.update(Host="localhost", **headers)

    def request(self, method, path, *, status=200, **options):
        answer = super().request(method, self.url + path, **options | {"allow_redirects": False})
        assert answer.status_code == status, (path, answer.text[:500])
        return answer

    def api(self, path, **options):
        return self.get(f"/api/v1{path}", **options).json()

    def lost_from(self, answers):
        return lost(answers, {path: self.api(path) for path in answers})


def check_jobs_did_their_work(admin, jobs, *, restore):
    states = {name: admin.api(jobs[name])["state"] for name in ("run", "import", "restore")}
    assert states == {"run": "done", "import": "imported", "restore": restore}
    assert admin.api(jobs["issuance"])["finished_at"]
    admin.api(jobs["abandoned"], status=404)


def check_credentials_still_open(server, kept):
    visitor = Caller(server)
    organizer, judge = (
        Caller(server, Cookie=f"sessionid={kept['sessions'][who]}") for who in ("admin", "judge")
    )
    for page in ["/admin/event/spring/", "/admin/event/hack/", *kept["pages"]]:
        organizer.get(page)
    judge.get("/events/spring/judge/")
    visitor.post("/api/v1/sign-in", json=kept["account"], status=201)

    link = urlsplit(kept["invitation"]).path
    visitor.get(link)
    account = kept["account"] | {"name": "Invited", "email": "invited@example.org"}
    token = visitor.post("/api/v1/sign-up", json=account, status=201).json()["secret"]
    invited = Caller(server, Authorization=f"Bearer {token}")
    invited.post(f"/api/v1/invitations/{link.split('/')[-2]}")
    invited.api("/events/spring/my/queue")

    [badge] = parse_qs(urlsplit(kept["badge"]["url"]).fragment)["badge"]
    phone = Caller(server, Authorization=f"Badge {badge}")
    assert phone.api("/events/busy/my/floor")["name"] == kept["badge"]["name"]


def check_a_repeat_gets_the_kept_answer(admin, *, path, body, key, answer):
    again = admin.post(f"/api/v1{path}", json=body, headers={"Idempotency-Key": key}, status=201)
    assert (again.json(), again.headers["Idempotent-Replayed"]) == (answer, "true")


def check_results_show(server, kept):
    visitor = Caller(server)
    assert visitor.lost_from(kept["public"]) == []
    page = visitor.get("/events/spring/results/").text
    assert "Its demo ran live." in page
    assert "A mark was mistyped." in page
    assert "Buoy" in visitor.get("/events/spring/vote/results/").text
    for path, content in kept["pictures"].items():
        assert visitor.get(path).content.hex() == content


def check_the_old_example_runs(server, old, token):
    script = old / "source" / "docs" / "examples" / "whole_event.py"
    environment = os.environ | {"EVENHAND_TOKEN": token, "no_proxy": "*"}
    command = [sys.executable, "-I", "-S", script, server.url]
    lines = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert [line.split()[1] for line in lines[1:-8]] == ["Kite"]  # A new event shows its leaders.
    assert [line.split(", ")[1] for line in lines[-8:]] == ["valid"] * 8


@pytest.mark.parametrize("start", ["directory", pytest.param("backup", marks=pytest.mark.database)])
def test_an_installation_of_0_2_0_carries_on(old, kept, tmp_path, start):
    data = tmp_path / "data"
    with own_database() as database, smtp_server() as smtp:
        site = SITE | {"EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}"}
        if start == "directory":
            shutil.copytree(old / "data", data)
        else:
            site |= database
            manage(data, "restore", old / "backup.zip", **site)
        chains = manage(data, "shell", "-c", RUN_JOBS, **site).splitlines()
        assert set((old / "chains.txt").read_text().splitlines()) <= set(chains)

        with serving(data, "--demo", "--workers", "1", **site) as server:
            assert smtp.received.get(timeout=60).recipient == "late@example.org"
            admin = Caller(server, Authorization=f"Bearer {kept['token']}")
            assert "\n".join(admin.lost_from(kept["answers"])) == ""
            check_results_show(server, kept)
            restore = "done" if start == "directory" else "failed"
            check_jobs_did_their_work(admin, kept["jobs"], restore=restore)
            check_a_repeat_gets_the_kept_answer(admin, **kept["repeated"])
            check_credentials_still_open(server, kept)
            check_the_old_example_runs(server, old, kept["token"])
        # The first version of the results, which a correction has since replaced.
        manage(data, "verify_audit", "--signed", old / "signature-main-1.json", **site)


def test_an_archive_of_0_2_0_restores_with_its_results_and_certificates(
    old, kept, tmp_path, empty_sqlite
):
    shutil.copy(empty_sqlite, tmp_path / "evenhand.sqlite3")
    manage(tmp_path, "import_event", old / "spring.zip", **SITE)
    told = manage(tmp_path, "verify_audit", "--signed", old / "signature-main-2.json", **SITE)
    assert "event spring" in told
    with serving(tmp_path, "--workers", "1", **SITE) as server:
        check_results_show(server, kept)
        certificates = {
            path: {"facts": answer.get("facts"), "signed_here": False}
            for path, answer in kept["answers"].items()
            if path.startswith("/certificates/")
        }
        assert len(certificates) == 12
        assert Caller(server).lost_from(certificates) == []


@pytest.mark.parametrize(
    ("command", "pattern", "count"),
    [("verify_certificate", "certificate-*", 12), ("verify_results", "bundle-*", 3)],
)
def test_what_0_2_0_signed_still_verifies_offline(old, command, pattern, count):
    files = sorted(old.glob(pattern))
    assert len(files) == count
    for file in files:  # A command that finds fault raises.
        call_command(command, file, "--key", old / "keys.pem", stdout=StringIO())


def test_a_data_directory_of_0_1_0_migrates_and_gives_the_same_results(tmp_path):
    read = """
import json
from django.core.management import call_command
from django.test import Client

call_command("verify_audit")
client = Client(HTTP_HOST="localhost")
parts = ["", "/projects", "/prizes", "/results"]
answers = {part: client.get(f"/api/v1/events/finished{part}") for part in parts}
assert {answer.status_code for answer in answers.values()} == {200}
print(json.dumps({part: answer.json() for part, answer in answers.items()}))
"""
    migrate = "from django.core.management import call_command as c; c('migrate', verbosity=0)\n"
    fill = "from evenhand.portal.demo.setup import set_up_demo; set_up_demo(None)"

    def answers(script, **where):
        told = manage(tmp_path / "data", "shell", "-v0", "-c", script, **where)
        *chains, answered = told.splitlines()
        return {"chains": sorted(chains), **json.loads(answered)}

    before = answers(migrate + fill + read, source=check_out("0.1.0", tmp_path / "source"))
    assert lost(before, answers(migrate + read)) == []
