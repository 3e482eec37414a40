"""An event whose rounds are scored to order, for tests of who wins what."""

from events.models import Role
from judging.models import Review
from tests.factories import make_review
from tests.world import API, Api

BOARD, RESULTS = "/admin/event/hack/awards/", "/events/hack/results/"


class Panel:
    """Six judges who agree, but for a wobble that is the same for every project."""

    def __init__(self, world, **marks):
        Review.objects.all().delete()
        self.world, self.api = world, Api(world.organizer)
        tracks = [world.land, world.sea]
        self.judges = [world.person(f"judge-{n}", Role.JUDGE, tracks=tracks) for n in range(6)]
        self.score(world.round, **marks)

    def score(self, round, **marks):
        for project in self.world.event.projects.filter(external_id__in=marks):
            mark = marks[project.external_id]
            for seat, judge in enumerate(self.judges):
                wobble = (seat + project.pk) % 2 * (1 if mark < 5 else -1)
                make_review(round, judge, project, [mark, mark, mark + wobble])

    def prizes(self, *ids, **fields):
        for id in ids:
            self.world.event.prizes.create(external_id=id, name=id.title(), **fields)

    def final(self, prizes, **marks):
        values = {"name": "Final", "scope": "shortlist", "shortlist": [*marks], "prizes": prizes}
        id = self.api.post(f"{API}/rounds", values | {"all_judges": True}).json()["id"]
        self.score(self.world.event.rounds.get(external_id=id), **marks)
        return id

    def rank(self, round="main"):
        return self.api.post(f"{API}/rounds/{round}/runs").json()["number"]

    def publish_round(self, round="main"):
        return self.api.post(f"{API}/rounds/{round}/runs/{self.rank(round)}/publish")

    def publish(self, **body):
        return self.api.post(f"{API}/publish", body)

    def decide(self, prize, *winners, reason=""):
        body = {"winners": winners, "reason": reason}
        return self.api.put(f"{API}/prizes/{prize}/decision", body)

    def disqualify(self, project):
        self.api.post(f"{API}/rulings", {"project": project, "kind": "disqualify", "reason": "x"})

    def outcome(self, part="winners"):
        rows = self.api.get(f"{API}/outcome").json()["results"]
        return {
            row["prize"]: row[part] if part == "state" else [one["id"] for one in row[part]]
            for row in rows
        }

    def waiting_for(self):
        return [check["code"] for check in self.api.get(f"{API}/publish").json()["waiting_for"]]


def winners():
    return [(a["prize"], a["project"]) for a in Api().get(f"{API}/awards").json()["results"]]


def notices():
    return [notice["code"] for notice in Api().get(f"{API}/results").json()["notices"]]


def ask_for(world, **amounts):
    """Give these projects' entries an answer to the number question `amount`."""
    asked = {"name": "How much?", "kind": "number"}
    question = world.event.questions.get_or_create(external_id="amount", defaults=asked)[0]
    for project in world.event.projects.filter(external_id__in=amounts):
        details = project.version.details | {question.key: str(amounts[project.external_id])}
        project.versions.update(details=details)
