"""A data directory that release 0.2.0 made opens whole in this one."""

import json
import subprocess

import pytest

from tests.ops.commands import ROOT, manage

pytestmark = pytest.mark.slow

RELEASE = "31096d5"

FILL = """
import io
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from PIL import Image
from evenhand.portal.demo.setup import set_up_demo

call_command("migrate", verbosity=0)
settings.DEMO = True
accounts = set_up_demo(None).accounts
(team := Client(HTTP_HOST="localhost")).force_login(accounts["participant"].user)
Image.new("RGB", (40, 30), "teal").save(picture := io.BytesIO(), "PNG")
file = SimpleUploadedFile("picture.png", picture.getvalue())
assert team.post("/api/v1/events/open-call/my/draft/images", {"file": file}).status_code == 200
(organizer := Client()).force_login(accounts["organizer"].user)
for name, client in {"team": team, "organizer": organizer}.items():
    (settings.DATA_DIR / name).write_text(client.cookies["sessionid"].value)
people = organizer.get("/api/v1/events/in-judging/people", HTTP_HOST="localhost").json()["results"]
(settings.DATA_DIR / "link").write_text(next(filter(None, (p["invitation_url"] for p in people))))
"""

# Through sessions that the old release began.
READ = """
import json
from django.conf import settings
from django.core.management import call_command
from django.test import Client

call_command("migrate", verbosity=0)
call_command("verify_audit")
settings.DEMO = True

def get(who, path):
    client = Client(HTTP_HOST="localhost")
    client.cookies["sessionid"] = (settings.DATA_DIR / who).read_text()
    answer = client.get(path)
    assert answer.status_code == 200, (path, answer.status_code)
    return answer.getvalue()

for page in ["", "rounds/main/", "rounds/main/runs/1/"]:
    get("organizer", f"/admin/event/finished/{page}")
get("organizer", "/events/finished/results/")
read = {
    path: json.loads(get("organizer", f"/api/v1/events/{path}"))
    for path in ["finished", "finished/results",
                 "finished/rounds/main/runs/1", "finished/projects",
                 "finished/scores", "finished/prizes", "in-judging/scores", "in-judging/people"]
}
# A link may be spelt anew, as long as the one that was sent still opens.
get("team", (settings.DATA_DIR / "link").read_text())
for person in read["in-judging/people"]["results"]:
    person["invitation_url"] = bool(person["invitation_url"])
read["draft"] = json.loads(get("team", "/api/v1/events/open-call/my/draft"))
image = read["draft"]["images"][-1]
read["picture"] = get("team", f"/events/open-call/images/{image}/large.webp").hex()
print(json.dumps(read))
"""


def lost(old, new, place=""):
    """The places at which `new` does not say what `old` did. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [at for key in old for at in lost(old[key], new.get(key), f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [at for pair in zip(old, new, strict=True) for at in lost(*pair, f"{place}[]")]
    return [] if old == new else [place]


def test_its_data_directory_and_its_backup_give_the_same_answers(tmp_path):
    source = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if source.returncode:
        pytest.skip("needs the repository's history")
    (old := tmp_path / "old").mkdir()
    subprocess.run(["tar", "x"], input=source.stdout, cwd=old, check=True)
    data, restored = tmp_path / "data", tmp_path / "restored"

    def answers(data_dir, script, **where):
        *chains, read = manage(data_dir, "shell", "-v0", "-c", script, **where).splitlines()
        return {"chains": sorted(chains), **json.loads(read)}

    before = answers(data, f"{FILL}\n{READ}", source=old)
    manage(data, "backup", tmp_path / "before.zip", source=old)
    manage(restored, "restore", tmp_path / "before.zip")
    for name in ("team", "organizer", "link"):
        (restored / name).write_text((data / name).read_text())
    assert lost(before, answers(data, READ)) == []
    assert lost(before, answers(restored, READ)) == []
