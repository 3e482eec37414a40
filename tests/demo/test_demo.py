import tomllib

import pytest
from django.core.management import call_command

from evenhand.core.errors import Conflict
from evenhand.demo.setup import set_up_demo
from evenhand.imports.dogfood import import_event
from events.models import Event, Person, Sponsor
from judging.scoresheets.dogfood import read_dogfood
from submissions.models import ProjectVersion
from tests.imports.test_dogfood import everything
from tests.world import Api

BARE = b"""{"event": {"id": "bare", "name": "Bare", "submissions_close": "2026-01-01T00:00:00Z"},
            "tracks": [], "judges": [], "teams": [], "projects": [], "scores": []}"""


@pytest.fixture(autouse=True)
def demo_mode(db, settings, tmp_path):
    settings.DEMO, settings.DATA_DIR = True, tmp_path


def test_the_built_in_demo_has_an_event_at_each_stage(client):
    demo = set_up_demo(None)
    stages = {e.slug: (e.has_closed(), e.rounds.earliest("pk").phase) for e in Event.objects.all()}
    assert stages == {
        "open-call": (False, "upcoming"),
        "in-judging": (True, "open"),
        "finished": (True, "published"),
        "public-vote": (True, "open"),
        "small-grants": (True, "closed"),
    }
    for judge in ("judge_a", "judge_b"):
        queue = Api(demo.accounts[judge].user).get("/api/v1/events/in-judging/my/queue").json()
        assert {review["state"] for review in queue["results"]} == {"assigned", "submitted"}
    assert tomllib.loads(demo.config)["routes"]["gallery"] == "/events/in-judging/projects/"
    assert all(s.user.check_password(s.password) for s in demo.accounts.values())
    assert client.get(demo.badge, follow=True).status_code == 200
    assert demo.config_path.stat().st_mode & 0o777 == 0o600
    assert not Person.objects.filter(name="").exists()
    assert {v.description.count("\n## ") for v in ProjectVersion.objects.all()} == {3, 4}
    page = client.get("/events/finished/projects/tide-line/")
    assert page.context["version"].details["tags"] == [
        "camera",
        "coast",
        "typescript",
        "postgresql",
    ]
    assert (Sponsor.objects.count(), Sponsor.objects.filter(logo="").count()) == (10, 0)
    call_command("verify_audit")


def test_the_demos_vote_is_open_and_has_one_cluster_to_review():
    accounts, event = set_up_demo(None).accounts, "/api/v1/events/public-vote"
    organizer, participant = Api(accounts["organizer"].user), Api(accounts["participant"].user)
    assert (
        Api().get(f"{event}/tally").status_code,
        participant.get(f"{event}/tally").status_code,
    ) == (401, 403)
    assert participant.put(f"{event}/my/ballot", {"votes": {"voice-box": 2}}).json()["left"] == 5
    assert organizer.get(f"{event}/tally").json()["ballots"] == 150  # Until nine more have voted.
    clusters = organizer.get(f"{event}/vote/review").json()["clusters"]
    assert [len(cluster["ballots"]) for cluster in clusters] == [30]


def test_starting_the_demo_again_only_renews_its_tokens():
    first, before = set_up_demo(None), everything()
    second, after = set_up_demo(None), everything()
    assert [model.__name__ for model in before if before[model] != after[model]] == ["ApiToken"]
    assert first.config == second.config


def test_every_installation_has_secrets_of_its_own(settings, tmp_path):
    first = set_up_demo(read_dogfood(BARE)).accounts["admin"]
    settings.DATA_DIR = tmp_path / "another"
    second = set_up_demo(read_dogfood(BARE)).accounts["admin"]
    assert (first.password, first.token) != (second.password, second.token)
    assert second.user.check_password(second.password)


def test_the_demo_never_moves_into_a_real_event():
    import_event(read_dogfood(BARE))
    with pytest.raises(Conflict, match="real event"):
        set_up_demo(read_dogfood(BARE))
    assert not Event.objects.get().people.exists()
