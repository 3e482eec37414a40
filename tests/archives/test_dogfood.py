import json

from benchmarks.portal.made_up import dogfood_file
from evenhand.archives.dogfood import export_dogfood
from evenhand.imports.dogfood import import_event
from events.access import Access
from events.models import Person
from judging.scoresheets.dogfood import read_dogfood
from judging.services.exclusions import exclude
from judging.services.rubrics import revise_rubric
from tests.archives.test_interfaces import run
from tests.world import ROUND, Api, refusal, signed_in


def test_a_file_leaves_as_it_came(db):
    file = read_dogfood(dogfood_file("made-up", 16))
    access = Access.for_operator(import_event(file).event)
    assert read_dogfood(export_dogfood(access, round_id="main")) == file


def test_it_holds_what_counts_and_an_address_for_everybody(world):
    exclude(world.access(world.organizer), round_id="main", judge_id="peer", reason="Left")
    world.event.projects.filter(external_id="loaf").update(status="withdrawn")
    Person.objects.filter(pk=world.judge.pk).update(name="", email="")
    file = read_dogfood(Api(world.organizer).get(f"{ROUND}/dogfood.json").content)
    assert [project.id for project in file.projects] == ["kite", "mend", "buoy"]
    assert [(s.judge, s.project) for s in file.scores] == [("judge", "kite"), ("sea-judge", "buoy")]
    assert (file.judges[0].name, file.judges[0].email) == ("judge", "judge@no-address.invalid")


def test_what_the_format_cannot_say_is_named(world, tmp_path):
    def revise(*criteria):
        revise_rubric(world.access(world.organizer), round_id="main", criteria=criteria, reason="x")

    path, api = tmp_path / "hack.json", Api(world.organizer)
    revise({"label": "Impact", "weight": 2}, {"label": "Execution"})
    _out, errors = run("export_event", "hack", "--output", path, "--dogfood")
    assert "weights" in errors
    assert json.loads(path.read_text())["scores"][0]["criteria"] == {"impact": 5, "execution": 5}
    world.judge.reviews.filter(project=world.kite).update(marks={"impact": 4.5})
    assert "only whole marks" in api.get(f"{ROUND}/dogfood.json").json()["detail"]
    revise({"label": "Flair", "high": 10})
    assert refusal(api.get(f"{ROUND}/dogfood.json")) == (409, "not_expressible")
    assert (
        "only marks from 1 to 5" in signed_in(world.organizer).get("/admin/event/hack/export/").text
    )
