"""Fills a data directory with the code of release 0.2.0, for test_upgrade.py.

That release's `manage.py shell` runs this, so every name and address here is that release's and
must not follow today's. Beside the data directory it leaves the files that its users took away,
and `kept.json`: their links and credentials, and what the portal answered them.
"""

import json
import pkgutil
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from django.conf import settings
from django.contrib.auth import get_user_model
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult

OUT = settings.DATA_DIR.parent
PASSWORD = "tide tables and kites"
MARKS = {"Kite": 5, "Loaf": 3, "Mend": 3, "Buoy": 1}  # Second place is a tie.
CRITERIA = ["impact", "execution", "originality"]


class Account:
    def __init__(self, name):
        self.email = f"{name.lower()}@example.org"
        self.client = Client(HTTP_HOST="localhost")
        account = {"name": name, "email": self.email, "password": PASSWORD}
        self.token = self.call("POST", "/sign-up", account)["secret"]
        self.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {self.token}"
        self.user = get_user_model().objects.filter(email=self.email)

    def call(self, method, path, body=None, **headers):
        answer = self.client.generic(
            method, f"/api/v1{path}", json.dumps(body or {}), "application/json", headers=headers
        )
        assert answer.status_code < 300, (method, path, answer.content)
        return json.loads(answer.content or "null")

    def upload(self, path, name, content, **fields):
        file = SimpleUploadedFile(name, content)
        answer = self.client.post(f"/api/v1{path}", {"file": file, **fields})
        assert answer.status_code < 300, (path, answer.content)
        return answer.json()

    def download(self, path):
        answer = self.client.get(path)
        assert answer.status_code == 200, path
        return answer.getvalue()

    def rows(self, path):
        return self.call("GET", path)["results"]

    def session(self):
        browser = Client(HTTP_HOST="localhost")
        browser.post("/accounts/login/", {"login": self.email, "password": PASSWORD})
        return browser.cookies["sessionid"].value


def in_hours(hours):
    return (timezone.now() + timedelta(hours=hours)).isoformat()


class Event:
    """An event whose entries are in, and whose first round is judged."""

    def __init__(self, slug):
        self.path = f"/events/{slug}"
        event = {"slug": slug, "name": slug.title(), "submissions_close": in_hours(1)}
        admin.call("POST", "/events", event)
        self.call("PATCH", "", {"visibility": "public"})
        self.tracks = [track["id"] for track in admin.rows(f"{self.path}/tracks")]
        self.judges = [self.invite(judge.email) for judge in judges]
        for judge, place in zip(judges, self.judges, strict=True):
            judge.call("POST", f"/invitations/{place['invitation_url'].split('/')[-2]}")
        self.projects = {title: self.enter(title) for title in MARKS}
        self.call("PATCH", "", {"submissions_close": in_hours(-0.1)})
        self.best = self.call("POST", "/prizes", {"name": "Best", "places": 2})["id"]
        self.judge("main")

    def call(self, method, path, body=None):
        return admin.call(method, self.path + path, body)

    def invite(self, email):
        place = {"role": "judge", "name": email[:-12], "email": email, "tracks": self.tracks}
        return self.call("POST", "/people", place)

    def enter(self, title):
        maker = makers[title]
        maker.call("POST", f"{self.path}/registration")
        maker.call("POST", f"{self.path}/my/team", {"name": f"Team {title}"})
        picture = import_module("tests.factories").make_picture().read()
        maker.upload(f"{self.path}/my/draft/images", "picture.png", picture)
        entry = {"title": title, "summary": f"Alles über {title}"}
        return maker.call("POST", f"{self.path}/projects", entry)["id"]

    def judge(self, round):
        self.call("POST", f"/rounds/{round}/assignments")
        for seat, judge in enumerate(judges):
            for review in judge.rows(f"{self.path}/my/queue"):
                if review["round"] == round:
                    self.review(judge, round, review["title"], wobble=seat % 2)

    def review(self, judge, round, title, wobble):
        marks = dict.fromkeys(CRITERIA, MARKS[title]) | {"impact": max(MARKS[title] - wobble, 1)}
        review = {"marks": marks, "feedback": f"Thank you for {title}."}
        judge.call("PUT", f"{self.path}/rounds/{round}/reviews/{self.projects[title]}", review)

    def publish(self, round, *, tie_goes_to=None):
        run = f"/rounds/{round}/runs/{self.call('POST', f'/rounds/{round}/runs')['number']}"
        if tie_goes_to:
            decision = {"chosen": [self.projects[tie_goes_to]], "reason": "Its demo ran live."}
            self.call("PUT", f"{run}/awards/{self.best}", decision)
        self.call("POST", f"{run}/publish")
        return run


def keep_signed_results(event, round, version):
    for part in ("signature", "bundle"):
        content = admin.download(f"/api/v1{event.path}/results/{part}?round={round}")
        (OUT / f"{part}-{round}-{version}.json").write_bytes(content)


def finish(event):
    """Publish two rounds, a correction, a community vote and certificates. Returns the runs."""
    runs = [event.publish("main", tie_goes_to="Loaf")]
    keep_signed_results(event, "main", 1)
    event.call("PUT", "/certificates/issuance", {"send_mail": False})
    event.call("POST", "/rounds/main/reopen", {"reason": "A mark was mistyped."})
    event.review(judges[0], "main", "Kite", wobble=1)
    runs.append(event.publish("main", tie_goes_to="Mend"))
    keep_signed_results(event, "main", 2)

    grand = event.call("POST", "/prizes", {"name": "Grand prize"})["id"]
    shortlist = [event.projects[title] for title in ("Kite", "Mend", "Buoy")]
    values = {"name": "Final", "scope": "shortlist", "shortlist": shortlist, "prizes": [grand]}
    final = event.call("POST", "/rounds", values)["id"]
    event.judge(final)
    runs.append(event.publish(final))
    keep_signed_results(event, final, 1)

    event.call("POST", "/prizes", {"name": "People's choice", "kind": "community"})
    event.call("PUT", "/vote", {"mode": "account", "closes_at": in_hours(1)})
    for title, maker in makers.items():
        choice = event.projects["Loaf" if title == "Buoy" else "Buoy"]
        maker.call("PUT", f"{event.path}/my/ballot", {"votes": {choice: 1}})
    event.call("POST", "/vote/close")
    event.call("POST", "/vote/publish")
    event.call("PUT", "/certificates/issuance", {"send_mail": False})
    return runs


def all_tasks():
    apps = ["evenhand", "audit", "events", "submissions", "judging", "voting"]
    names = [m.name for app in apps for m in pkgutil.walk_packages([app], f"{app}.")]
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    return {t.name: t for m in modules for t in vars(m).values() if isinstance(t, Task)}


def leave_a_job_of_every_kind(event):
    """Returns the addresses at which the results of some will show."""
    event.publish("main", tie_goes_to="Loaf")
    with patch.object(import_module("evenhand.portal.certificates.issuing"), "BATCH", 1):
        assert not event.call("PUT", "/certificates/issuance", {"send_mail": False})["finished_at"]
    second = event.call("POST", "/rounds", {"name": "Second look"})["id"]
    event.judge(second)
    with patch.object(import_module("judging.inputs"), "LARGEST_AT_ONCE", 0):
        run = event.call("POST", f"/rounds/{second}/runs")
    assert run["state"] == "pending"
    pairs = event.call("POST", "/rounds", {"name": "Pairs", "mode": "pairwise"})["id"]

    sheet = b"Name,Email\nSam,sam@example.org\n"
    abandoned, upload = (admin.upload(f"{event.path}/imports", "a.csv", sheet) for _ in range(2))
    with patch.object(import_module("evenhand.portal.arrivals.services"), "LARGEST_AT_ONCE", 0):
        digest = {"digest": upload["report"]["digest"]}
        confirmed = event.call("POST", f"/imports/{upload['id']}/confirmation", digest)
    assert confirmed["state"] == "importing"
    archive = Path("tests/archive/format-1.zip").read_bytes()
    restore = admin.upload("/restores", "event.zip", archive, slug="uploaded")
    event.call("POST", "/mail-invitations", {"people": [event.invite("late@example.org")["id"]]})

    tasks, stored = all_tasks(), import_module("events.models").Event.objects.get(slug="busy")
    rounds = {round.external_id: round for round in stored.rounds.all()}
    for name in ("focus_on_the_floor", "focus_in_background", "refresh_prospects"):
        tasks[name].enqueue(rounds[second].pk)
    tasks["refresh_guide"].enqueue(rounds[pairs].pk)
    tasks["compare_methods_later"].enqueue(rounds["main"].runs.get().pk)
    arrivals = import_module("evenhand.portal.arrivals.models").Arrival.objects
    tasks["forget"].enqueue(arrivals.get(external_id=abandoned["id"]).pk)
    due = set(DBTaskResult.objects.ready().values_list("task_path", flat=True))
    assert due == {task.module_path for task in tasks.values()}
    return {
        "run": f"{event.path}/rounds/{second}/runs/{run['number']}",
        "issuance": f"{event.path}/certificates/issuance",
        "import": f"{event.path}/imports/{upload['id']}",
        "abandoned": f"{event.path}/imports/{abandoned['id']}",
        "restore": f"/restores/{restore['id']}",
    }


def run_jobs():
    while job := DBTaskResult.objects.ready().first():
        job.set_successful(job.task.call(*job.args_kwargs["args"]))


PBKDF2PasswordHasher.iterations = 1000  # The same kind of hash, sooner.
call_command("migrate", verbosity=0)
import_module("evenhand.portal.demo.setup").set_up_demo(None)
# The event `hack`, with a row in every table of an archive.
world = import_module("tests.archive.full_event").full_event()
import_module("audit.models").Chain.objects.create(key=world.other_event.chain)
admin = Account("Admin")
admin.user.update(is_superuser=True)
judges = [Account(name) for name in ("Ada", "Bo", "Chidi")]
makers = {title: Account(f"{title}-maker") for title in MARKS}

spring = Event("spring")
invitation = spring.invite("invited@example.org")["invitation_url"]
runs = finish(spring)
repeated = {"path": "/events/spring/tracks", "body": {"name": "Air"}, "key": "first-try"}
repeated["answer"] = admin.call(
    "POST", repeated["path"], repeated["body"], Idempotency_Key="first-try"
)
busy = Event("busy")
busy.call("POST", "/badges")
run_jobs()
settings.MAIL_CONFIGURED = True
jobs = leave_a_job_of_every_kind(busy)

lists = "tracks prizes people teams projects rulings scores rounds awards certificates audit"
paths = [
    *(
        f"/events/{slug}{part}"
        for slug in ("spring", "hack")
        for part in ["", "/results", "/tally", "/results/signature", "/rounds/main/rubric"]
        + [f"/{name}" for name in lists.split()]
    ),
    *(f"/events/spring{run}" for run in runs),
    "/events/hack/comments",
    "/events/finished/results",
    "/events/in-judging/scores",
    "/signing-keys",
]
public_paths = [f"/events/spring/{part}" for part in ("projects", "results", "awards", "tally")]
public_paths.append(f"/events/spring/results?round={runs[-1].split('/')[2]}")
for row in admin.rows("/events/spring/certificates"):
    paths.append(f"/certificates/{row['code']}")
    record = admin.download(f"/api/v1/certificates/{row['code']}/record")
    (OUT / f"certificate-{row['code']}.json").write_bytes(record)
image = makers["Kite"].call("GET", "/events/spring/my/draft")["images"][0]
picture = f"/events/spring/images/{image}/large.webp"
kept = {
    "token": admin.token,
    "sessions": {"admin": admin.session(), "judge": judges[0].session()},
    "account": {"email": judges[1].email, "password": PASSWORD},
    "invitation": invitation,
    "badge": admin.rows("/events/busy/badges")[0],
    "repeated": repeated,
    "jobs": jobs,
    "pictures": {picture: admin.download(picture).hex()},
    "public": {
        path: Client(HTTP_HOST="localhost").get(f"/api/v1{path}").json() for path in public_paths
    },
    "pages": [f"/admin/event/spring{run}/" for run in runs],
    "answers": {path: admin.call("GET", path) for path in paths},
}
(OUT / "kept.json").write_text(json.dumps(kept))
(OUT / "keys.pem").write_bytes(admin.download("/verify/keys.pem"))
call_command("export_event", "spring", output=OUT / "spring.zip")
call_command("verify_audit", stdout=(OUT / "chains.txt").open("w", buffering=1))
call_command("backup", OUT / "backup.zip")
