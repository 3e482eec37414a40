import json
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.portal.made_up import dogfood_file
from events.models import Event
from judging.models import Comparison, Review
from judging.services.conflicts import settle_conflict
from judging.services.reviews import save_review
from tests.factories import UserFactory
from tests.imports import files
from tests.imports.files import load, outline, projects, said, tally
from tests.world import FULL_MARKS, Api

pytestmark = pytest.mark.django_db
GRID = "Ref;Entry;Ines;Omar\nA-1;Urn;4,5;COI\nA-2;Wick;2;3\nA-3;Pot;;1\n"
HEADINGS = "Judge,Project,Impact,Execution,Originality,Comments\n"


def ranking(round="main"):
    api, path = Api(UserFactory(is_superuser=True)), f"/api/v1/events/reed/rounds/{round}/runs"
    run = Event.objects.get(slug="reed").rounds.get(external_id=round).runs
    api.post(path)
    titles = {project.external_id: str(project) for project in projects()}
    return {titles[row["id"]]: row for row in json.loads(run.get().result)["projects"]}


def test_a_grid_brings_its_judges_projects_half_marks_and_conflict():
    report = load(GRID)

    assert [report["counts"][name] for name in ("projects", "people", "reviews")] == [3, 2, 4]
    assert str(Event.objects.get().conflicts.get()) == "Omar: Urn"
    assert {title: row["raw"] for title, row in ranking().items()} == {
        "Urn": 4.5,
        "Wick": 2.5,
        "Pot": 1,
    }
    assert tally(load(GRID), "reviews") == {"unchanged": 4}


def test_a_corrected_mark_replaces_the_old_one_which_stays_in_the_history():
    load(GRID)
    assert tally(load(GRID.replace("4,5", "3,5")), "reviews") == {"changed": 1, "unchanged": 3}
    review = Review.objects.get(project__external_id="A-1")
    assert (review.marks, review.history.get().marks) == ({"score": 3.5}, {"score": 4.5})


def test_scores_find_the_events_own_judges_and_projects(world):
    save_review(world.access(world.judge), round_id="main", project_id="kite", marks=FULL_MARKS)
    settle_conflict(world.access(world.organizer), judge_id="peer", team_id="buoy")
    rows = [
        f"{world.judge.email.upper()},kite,1,1,1,",
        f"{world.judge.email},{world.mend},2,3,4,On paper",
        f"{world.peer.email},buoy,5,5,5,",
    ]

    report = load(HEADINGS + "\n".join(rows), event="hack")

    assert tally(report, "reviews") == {"created": 1, "skipped": 2}
    own, typed = (world.judge.reviews.get(project=p) for p in (world.kite, world.mend))
    assert own.marks == FULL_MARKS
    assert (list(typed.marks.values()), typed.comment, typed.is_done) == (
        [2, 3, 4],
        "On paper",
        True,
    )
    assert said(report, "own word")
    assert said(report, "conflict of interest")


@pytest.mark.parametrize(
    ("sheet", "question"),
    [
        (HEADINGS + "judge,Kyte,1,2,3,", "--add-missing"),
        (HEADINGS + "Nobody,kite,1,2,3,", "--add-missing"),
        (HEADINGS + "judge,mend,1,2,9,", "outside 1 to 5"),
        ("Judge,Project,Taste\njudge,mend,3", "--round"),
        ("judge,winner,loser\njudge,kite,mend", "--round"),
    ],
)
def test_what_does_not_fit_the_event_is_asked_and_nothing_is_written(world, sheet, question):
    before = outline("hack")
    with pytest.raises(CommandError, match=question):
        load(sheet, event="hack")
    assert (outline("hack"), world.actions()) == (before, [])


def test_other_criteria_can_have_a_round_of_their_own(world):
    sheet = "Judge,Project,Taste (0-10)\njudge,mend,8"
    load(sheet, "--round=Tasting", event="hack")
    round = world.event.rounds.get(name="Tasting")
    assert (
        [(c.label, c.low, c.high) for c in round.rubric.criteria],
        round.reviews.get().score,
    ) == (
        [("Taste", 0, 10)],
        8,
    )
    assert tally(load(sheet, "--round=tasting", event="hack"), "reviews") == {"unchanged": 1}


def test_a_published_round_takes_no_scores(world):
    world.change_round(published_at=timezone.now())
    with pytest.raises(CommandError, match="published"):
        load(HEADINGS + "judge,mend,1,2,3,", event="hack")


def test_a_table_whose_project_has_another_name_is_asked_about():
    load(files.GAVEL_ITEMS)
    report = load("Judge,Table,Project name,Score\nInes,A1,Urn,3\n", "--dry-run")
    assert said(report, "Urn", "A1")
    assert report["counts"]["reviews"] == 0


def test_projects_known_only_by_their_tables_get_their_names_later():
    load("Judge,Table number,Score\nInes,1,3\nInes,Table 2,4\n")
    load(files.JURY_PROJECTS)
    assert [name for name, _marks in outline()["reviews"][0]] == ["Ines: Reed Pipe", "Ines: Urn"]
    assert len(projects()) == 5


def test_gavels_decisions_follow_the_uploads_once_that_is_confirmed():
    load(files.GAVEL_ITEMS)
    load(files.GAVEL_JUDGES)
    with pytest.raises(CommandError, match=r"3 = Tar Pot.*2 = Omar Sy.*--confirm-order"):
        load(files.GAVEL_DECISIONS)

    load(files.GAVEL_DECISIONS, "--confirm-order")

    first = Comparison.objects.earliest("pk")
    assert str(first) == "Ines Roe: Tar Pot > Reed Pipe"
    assert first.made_at == datetime(2026, 4, 6, 10, 0, 0, 500_000, tzinfo=UTC)
    assert [(t, row["reviews"]) for t, row in ranking().items()] == [
        ("Tar Pot", 2),
        ("Reed Pipe", 2),
        ("Salt Lamp", 2),
        ("Urn", 0),
    ]
    assert tally(load(files.GAVEL_DECISIONS, "--confirm-order"), "comparisons") == {"unchanged": 3}
    lists = {"project_list": files.GAVEL_ITEMS, "judge_list": files.GAVEL_JUDGES}
    load(files.GAVEL_DECISIONS, "--confirm-order", event="at-once", **lists)
    assert outline("at-once")["reviews"] == outline()["reviews"]


def test_jurys_lists_join_their_judges_by_code_and_weigh_what_they_are_worth():
    load(files.JURY_UPLOAD)
    assert tally(load(files.JURY_PROJECTS), "projects") == {"created": 3, "changed": 2}
    load(files.JURY_JUDGES)
    assert said(load(files.JURY_RANKINGS, "--dry-run"), "Sam Lee", "more than one")

    load(files.JURY_RANKINGS, judge_list=files.JURY_JUDGES)

    def weights(email):
        return [c.weight for c in Comparison.objects.filter(judge__email=email)]

    assert (weights("sam1@example.org"), weights("sam2@example.org")) == ([0.5] * 6, [1])
    assert projects()[-1].status == "withdrawn"
    load(files.JURY_RANKINGS.replace("3,1,4,2", "1,3"), judge_list=files.JURY_JUDGES)
    assert [str(c) for c in Comparison.objects.filter(judge__email="sam1@example.org")] == [
        "Sam Lee: Reed Pipe > Tar Pot"
    ]


def test_a_dogfood_file_updates_the_event_that_it_is_pointed_at():
    document = json.loads(dogfood_file("made-up", 8))
    assert load(json.dumps(document), event=None)["counts"]["projects"] == 8
    document["projects"][0]["title"] = "Renamed"
    document["teams"][1]["name"] = "Others"

    report = load(json.dumps(document), event="made-up")

    assert tally(report, "projects") == tally(report, "teams") == {"changed": 1, "unchanged": 7}
    assert tally(report, "reviews") == {"unchanged": 32}
    assert projects("made-up")[1].search_team == "others"


def test_looking_at_an_event_takes_as_many_queries_whatever_its_size():
    def queries(size):
        file = dogfood_file(f"of-{size}", size)
        load(file, event=None)
        with CaptureQueriesContext(connection) as captured:
            load(file.replace(b'"title": "', b'"title": "New '), "--dry-run", event=f"of-{size}")
        return len(captured)

    assert queries(4) == queries(40)


def test_a_review_with_no_mark_at_all_is_a_draft():
    document = json.loads(dogfood_file("made-up", 1))
    document["scores"] = [{**document["scores"][0], "criteria": {}}]
    load(json.dumps(document), event=None)
    assert Review.objects.get().state == "draft"


def test_one_address_under_two_spellings_is_asked_about():
    sheet = "Judge,Project,Score\nal@example.org,Urn,3\nAl <al@example.org>,Urn,4\n"
    assert said(load(sheet, "--dry-run"), "more than one judge")


def test_a_round_does_not_change_for_verdicts_that_are_all_left_out():
    load("Title,Table\nUrn,1\nWick,2\n")
    report = load("judge,winner,loser\nInes,Oar,Urn\n", "--skip-invalid")
    assert tally(report, "comparisons") == {"skipped": 1}
    assert Event.objects.get().rounds.get().mode == "rubric"


def test_columns_that_name_a_rounds_criteria_are_marks_whatever_their_values(world):
    world.round.reviews.all().delete()
    rows = [
        f"{judge},{title},{mark},{mark},{mark + n % 2},"
        for n, judge in enumerate(["Ines", "Omar", "Pia", "Rui"])
        for mark, title in enumerate(["Kite", "Loaf", "Mend", "Buoy"], 1)
    ]
    load(HEADINGS + "\n".join(rows), "--add-missing", event="hack")
    review = Review.objects.get(judge__name="Omar", project=world.loaf)
    assert review.marks == {"impact": 2, "execution": 2, "originality": 3}
