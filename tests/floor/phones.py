from itertools import count

from judging.floor.badges import token_of
from judging.floor.models import Badge
from judging.floor.services.badges import issue_badges
from tests.world import FULL_MARKS, ROUND, Api

FLOOR = f"{ROUND}/floor"
KEYS = (f"key-{number}" for number in count())
LOW = dict.fromkeys(FULL_MARKS, 1)


def live(world):
    return Api(world.organizer).get(FLOOR).json()


def type_in(world, *rows):
    return Api(world.organizer).post(f"{FLOOR}/sheets", {"judge": "judge", "rows": rows}).json()


def with_badge(token):
    client = Api()
    client.defaults["HTTP_AUTHORIZATION"] = f"Badge {token}"
    return client


def new_token(world, judge):
    issue_badges(world.access(world.organizer), judges=[judge.external_id])
    return token_of(Badge.objects.get(judge=judge))


def tap(kind, project, **said):
    said = {"marks": FULL_MARKS, **said} if kind == "score" else said
    return {"key": next(KEYS), "kind": kind, "project": project, **said}


class Phone:
    """A judge's side of the conversation, by badge."""

    def __init__(self, world, judge):
        self.api = with_badge(new_token(world, judge))
        self.send()

    def send(self, *taps, **more):
        """Returns what became of each tap."""
        response = self.api.post(f"{FLOOR}/walk", {"taps": taps, **more})
        assert response.status_code == 200, response.content
        self.told = response.json()
        self.state = self.told["state"]
        self.route = [card["project"] for card in self.told["route"]]
        self.at = self.route[0] if self.route else None
        return [receipt["status"] for receipt in self.told["receipts"]]

    def say(self, kind, **said):
        """About the table that they are at. Returns the tap."""
        made = tap(kind, self.at, **said)
        assert self.send(made) == ["counted"], self.told["receipts"]
        return made

    def undo(self, made):
        return self.send(tap("undo", made["project"], undoes=made["key"]))

    def vote(self):
        """For the table that they are at, over the one before."""
        if previous := self.told["previous"]:
            return self.say("compare", previous=previous["project"], winner=self.at)
        return self.say("seen")

    def finish(self):
        """Judges all that they are given, and returns those projects."""
        seen = []
        while self.at:
            seen.append((self.vote() if self.told["pairwise"] else self.say("score"))["project"])
        return seen
