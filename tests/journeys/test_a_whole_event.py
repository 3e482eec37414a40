"""A simulated event, driven through the API alone from its creation to its awards."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from tests.factories import UserFactory
from tests.world import Api, refusal

EVENT = "/api/v1/events/sim"
ROUND = f"{EVENT}/rounds/main"
PROJECTS, JUDGES, BUDGET = 24, 8, 24


class Simulation:
    def __init__(self, **round_settings):
        self.chance, self.organizer = random.Random(5), Api(UserFactory(is_superuser=True))
        deadline = (timezone.now() + timedelta(hours=1)).isoformat()
        event = {
            "slug": "sim",
            "name": "Sim",
            "visibility": "public",
            "submissions_close": deadline,
        }
        self.organizer.post("/api/v1/events", event)
        self.organizer.post(f"{EVENT}/prizes", {"name": "Best", "places": 2})
        self.organizer.patch(
            ROUND, {"reviews_per_project": 2, "focus_budget": BUDGET, **round_settings}
        )
        self.quality = {self.enter(n): -2 + 4 * (n / (PROJECTS - 1)) ** 2 for n in range(PROJECTS)}
        self.judges = [self.invite(n) for n in range(JUDGES)]
        self.organizer.patch(EVENT, {"submissions_close": timezone.now().isoformat()})
        self.organizer.post(f"{ROUND}/assignments")

    def enter(self, number):
        team = Api(UserFactory())
        team.post(f"{EVENT}/registration")
        return team.post(f"{EVENT}/projects", {"title": f"Project {number}"}).json()["id"]

    def invite(self, number):
        tracks = [track["id"] for track in self.organizer.get(f"{EVENT}/tracks").json()["results"]]
        place = {
            "role": "judge",
            "email": f"{number}@judges.example",
            "tracks": tracks,
            "capacity": 10,
        }
        link = self.organizer.post(f"{EVENT}/people", place).json()["invitation_url"]
        judge = Api(UserFactory())
        judge.post(f"/api/v1/invitations/{link.split('/')[-2]}")
        judge.leniency = self.chance.gauss(0, 0.3)
        return judge

    def judge_everything(self):
        """Returns the projects that were waiting."""
        waiting = []
        for judge in self.judges:
            queue = judge.get(f"{EVENT}/my/queue").json()["results"]
            assert len(queue) <= 10
            for review in sorted(queue, key=lambda review: review["title"]):
                assert "focus" not in str(review)
                if not review["done"]:
                    level = (
                        3
                        + self.quality[review["project"]]
                        + judge.leniency
                        + self.chance.gauss(0, 0.3)
                    )
                    marks = {
                        key: min(5, max(1, round(self.chance.gauss(level, 0.4))))
                        for key in ("impact", "execution", "originality")
                    }
                    assert (
                        judge.put(
                            f"{ROUND}/reviews/{review['project']}", {"marks": marks}
                        ).status_code
                        == 200
                    )
                    waiting.append(review["project"])
        return waiting

    def dashboard(self):
        return self.organizer.get(f"{ROUND}/dashboard").json()


@pytest.fixture(autouse=True)
def same_ids_every_time(db, monkeypatch):
    chance = random.Random(1)
    monkeypatch.setattr(
        "events.models.events.get_random_string", lambda n, pool: "".join(chance.choices(pool, k=n))
    )
    monkeypatch.setattr("judging.services.assignments._seed", lambda round: 1)


def test_focus_spends_its_budget_near_the_prize_line_and_the_best_projects_win():
    event = Simulation(focus_by_itself=False)
    organizer, by_quality = (
        event.organizer,
        sorted(event.quality, key=event.quality.get, reverse=True),
    )
    assert refusal(organizer.post(f"{ROUND}/focus")) == (409, "baseline_not_in")
    assert Counter(event.judge_everything()) == dict.fromkeys(event.quality, 2)
    before = event.dashboard()["prospects"]["prizes"][0]["confidence"]

    focused = []
    while organizer.post(f"{ROUND}/focus").json().get("count"):
        assert organizer.post(f"{ROUND}/focus").status_code == 409
        focused += event.judge_everything()
    assert 8 <= len(focused) == event.dashboard()["focus"]["spent"] <= BUDGET
    assert sum(project in by_quality[:8] for project in focused) >= 0.9 * len(focused)
    assert event.dashboard()["prospects"]["prizes"][0]["confidence"] > before

    run = f"{ROUND}/runs/{organizer.post(f'{ROUND}/runs').json()['number']}"
    (proposal,) = organizer.get(f"{run}/awards").json()["results"]
    if proposal["tied"]:
        everyone = [candidate["id"] for candidate in proposal["tied"]]
        organizer.put(f"{run}/awards/{proposal['prize']}", {"chosen": everyone})
    assert organizer.post(f"{run}/publish").status_code == 201
    winners = {award["project"] for award in Api().get(f"{EVENT}/awards").json()["results"]}
    assert set(by_quality[:2]) <= winners <= set(by_quality[:4])


def test_focus_runs_by_itself_as_judges_finish_and_stops_at_the_budget():
    event = Simulation(focus_budget=6)
    batches = []
    while reviewed := event.judge_everything():
        batches.append(len(reviewed))
        for job in DBTaskResult.objects.ready():
            job.task.call(*job.task_result.args)
            job.delete()
    assert batches == [2 * PROJECTS, 4, 2]
