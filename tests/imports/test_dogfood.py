import json

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from evenhand.imports.planning.plan import ImportPlan
from events.models import Event
from tests.factories import UserFactory
from tests.shared import shared_file
from tests.world import Api, body


def small_file():
    entry = {"team": "t1", "track": "web", "submitted_at": "2026-05-01T10:00:00Z"}
    return {
        "event": {"id": "Spring_26", "name": "Spring", "submissions_close": "2026-05-01T18:00:00Z"},
        "tracks": [{"id": "web", "name": "Web"}],
        "judges": [{"id": "j1", "name": "One", "email": "J1@example.org", "tracks": ["web"]}],
        "teams": [
            {"id": "t1", "name": "Twins", "members": ["a@example.org"]},
            {"id": "t2", "name": "Twins", "members": ["a@example.org"]},
            {"id": "t3", "name": "Empty", "members": []},
        ],
        "projects": [
            {**entry, "id": "p1", "title": "Café"},
            {**entry, "id": "p2", "title": "cafe ", "submitted_at": "2026-05-01T09:00:00Z"},
            {**entry, "id": "p3", "title": "Café", "team": "t2"},
        ],
        "scores": [
            {"judge": "j1", "project": "p1", "criteria": {"fit": 4, "wow_factor": 2}},
            {"judge": "j1", "project": "p3", "criteria": {"fit": 5}},
        ],
    }


@pytest.fixture
def load(db, tmp_path):
    def load(document, *options, **dump):
        path = tmp_path / "event.json"
        path.write_text(json.dumps(document, **dump))
        call_command("import_event", str(path), *options)

    return load


def everything():
    return {model: list(model._default_manager.values()) for model in apps.get_models()}


def test_an_untidy_event_is_stored_as_it_is_and_stays_private(load, capsys):
    UserFactory(email="j1@example.org")
    load(small_file())
    event = Event.objects.get(slug="Spring_26")
    assert event.visibility == "draft"
    assert not event.people.exclude(user=None).exists()
    assert event.people.get(email="a@example.org").teams.count() == 2
    copies = event.projects.values_list("external_id", "duplicate_of__external_id")
    assert dict(copies) == {"p1": "p2", "p2": None, "p3": None}
    assert event.rulings.get().kind == "merge"
    round = event.rounds.get()
    assert str(round.rubric) == "Fit 50%, Wow factor 50%"
    assert dict(round.reviews.values_list("project__external_id", "state")) == {
        "p1": "submitted",
        "p3": "draft",
    }
    assert "p1 repeats p2" in capsys.readouterr().err


def test_a_second_import_changes_nothing_however_the_file_is_laid_out(load, capsys):
    load(small_file())
    before = everything()
    load(small_file(), "--visibility", "public", indent=4)
    assert everything() == before
    assert "Nothing changed" in capsys.readouterr().out


def test_another_file_never_overwrites_an_event(load):
    load(small_file())
    before, changed = everything(), small_file()
    changed["scores"][0]["criteria"]["fit"] = 1
    with pytest.raises(CommandError, match="already stored as Spring_26"):
        load(changed)
    assert everything() == before


def test_a_bad_file_gets_every_problem_with_its_place_and_writes_nothing(load):
    before, bad = everything(), small_file()
    bad["projects"][1]["team"] = "nobody"
    bad["scores"][0]["criteria"]["fit"] = 7
    with pytest.raises(CommandError, match=r"(?s)projects\[1\].team.*scores\[0\].criteria.fit"):
        load(bad)
    assert everything() == before


def test_a_crash_at_the_last_step_writes_nothing(load, monkeypatch):
    before = everything()
    save = ImportPlan.save
    monkeypatch.setattr(ImportPlan, "save", lambda *arguments: save(*arguments) or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load(small_file())
    assert everything() == before


def test_a_missing_file_is_named(db):
    with pytest.raises(CommandError, match=r"Cannot read nowhere\.json: No such file"):
        call_command("import_event", "nowhere.json")


def test_the_dogfood_file_is_ranked_and_published_under_its_own_ids(db, client):
    path = shared_file("data/dogfood-fixtures.json")
    call_command("import_event", str(path), "--visibility", "public")
    admin, api = Api(UserFactory(is_superuser=True)), "/api/v1/events/evt_01"
    assert len(body(admin.get(f"{api}/scores.csv")).splitlines()) == 1 + 126
    assert client.get(f"{api}/projects/prj_41").json()["duplicate_of"] == "prj_07"
    admin.patch(api, {"results_detail": "all"})
    admin.post(f"{api}/rounds/main/runs")
    admin.post(f"{api}/rounds/main/runs/1/publish")

    rows = {row["id"]: row for row in client.get(f"{api}/results").json()["results"]}
    assert (len(rows), "prj_41" in rows, rows["prj_07"]["reviews"]) == (40, False, 6)
    assert sum(row["reviews"] for row in rows.values()) == 123
    assert min(row["rank_high"] - row["rank_low"] for row in rows.values()) > 20
    assert "jdg_" not in body(client.get("/events/evt_01/results/"))
