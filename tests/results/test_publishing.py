import csv
import re

import pytest
from django.utils.html import strip_tags

from evenhand.core.errors import Refusal
from evenhand.results.services.publishing import publish_round
from events.models import Role
from judging.models import RankingRun
from judging.selectors.runs import is_current
from judging.services.reviews import save_review
from judging.services.runs import rank_round
from tests.concurrency import at_once
from tests.factories import make_review
from tests.world import API, FULL_MARKS, ROUND, Api, World, body, refusal, signed_in

RESULTS = "/events/hack/results/"


@pytest.fixture
def organizer(world):
    return Api(world.organizer)


@pytest.fixture
def three_reviews(world):
    """Fewer have no public score."""
    third = world.person("third", Role.JUDGE, tracks=[world.land])
    make_review(world.round, third, world.kite, [4, 4, 5])


def rank_and_publish(api):
    return api.post(f"{ROUND}/runs/{api.post(f'{ROUND}/runs').json()['number']}/publish")


def test_nothing_is_visible_before_publishing(world, organizer, client):
    organizer.post(f"{ROUND}/runs")
    for path in [f"{API}/results", f"{API}/results.csv", f"{API}/results?version=1"]:
        assert refusal(Api().get(path)) == (401, "results_not_published")
        assert refusal(Api(world.judge).get(path)) == (403, "results_not_published")
    page = body(client.get(RESULTS))
    assert "Not published yet" in page
    assert "Kite" not in page


@pytest.mark.usefixtures("three_reviews")
def test_published_results_are_the_same_on_the_page_in_the_api_and_as_csv(organizer, client):
    rank_and_publish(organizer)
    results = Api().get(f"{API}/results").json()
    assert [(row["id"], row["rank"]) for row in results["results"]][:2] == [
        ("kite", 1),
        ("loaf", 2),
    ]
    assert {row["id"] for row in results["results"] if row["rank"] is None} == {"buoy", "mend"}
    rows = list(csv.DictReader(body(Api().get(f"{API}/results.csv")).splitlines()))
    assert [row["id"] for row in rows] == [row["id"] for row in results["results"]]
    assert float(rows[0]["score"]) == round(results["results"][0]["score"], 4)
    page = client.get(RESULTS)
    assert page.context["standings"].headline == results["headline"]
    assert f"{results['results'][0]['score']:.2f}" in body(page)


@pytest.mark.parametrize("method", ["joint", "raw"])
def test_no_public_figure_comes_from_only_one_or_two_judges_marks(world, organizer, client, method):
    world.change_round(method=method)
    rank_and_publish(organizer)
    figures = ["raw", "score", "score_low", "score_high", "movement"]
    rows = {row["id"]: row for row in Api().get(f"{API}/results").json()["results"]}
    assert (rows["kite"]["rank"], rows["kite"]["reviews"], rows["buoy"]["reviews"]) == (1, 2, 1)
    assert {row[figure] for row in rows.values() for figure in figures} == {None}
    lines = csv.DictReader(body(Api().get(f"{API}/results.csv")).splitlines())
    assert {line[figure] for line in lines for figure in figures[:4]} == {""}
    assert not re.findall(r"\d\.\d\d", strip_tags(body(client.get(RESULTS))))
    assert "4.33" in body(signed_in(world.organizer).get("/admin/event/hack/rounds/main/runs/1/"))


def test_results_come_per_track_too(organizer, client):
    rank_and_publish(organizer)
    assert [row["id"] for row in Api().get(f"{API}/results?track=sea").json()["results"]] == [
        "buoy"
    ]
    assert "Kite" in body(client.get(RESULTS))
    assert "Kite" not in body(client.get(f"{RESULTS}?track=sea"))


@pytest.mark.parametrize(
    "change",
    [
        lambda w: Api(w.judge).put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS}),
        lambda w: Api(w.judge).put(f"{ROUND}/reviews/kite", {"marks": FULL_MARKS}),
        lambda w: Api(w.organizer).patch(ROUND, {"method": "raw", "reason": "x"}),
        lambda w: Api(w.organizer).patch(ROUND, {"places": 1}),
        lambda w: Api(w.organizer).post(f"{ROUND}/exclusions", {"judge": "peer", "reason": "x"}),
        lambda w: Api(w.organizer).put(
            f"{ROUND}/rubric", {"criteria": [{"label": "Impact"}], "reason": "x"}
        ),
        lambda w: Api(w.organizer).post(
            f"{API}/rulings", {"project": "loaf", "kind": "withdraw", "reason": "x"}
        ),
    ],
)
def test_a_run_whose_inputs_have_changed_cannot_be_published(world, organizer, change):
    organizer.post(f"{ROUND}/runs")
    change(world)
    assert refusal(organizer.post(f"{ROUND}/runs/1/publish")) == (409, "run_stale")
    page = signed_in(world.organizer).get("/admin/event/hack/rounds/main/runs/1/")
    assert "cannot be published" in body(page)


def test_a_run_that_was_altered_in_the_database_cannot_be_published(organizer):
    organizer.post(f"{ROUND}/runs")
    RankingRun.objects.update(result=RankingRun.objects.get().result.replace("kite", "loaf"))
    assert refusal(organizer.post(f"{ROUND}/runs/1/publish")) == (409, "run_altered")


def test_publishing_waits_for_the_deadline_and_for_something_to_rank(world, organizer):
    empty = Api(world.other_organizer)
    empty.post("/api/v1/events/other/rounds/main/runs")
    response = empty.post("/api/v1/events/other/rounds/main/runs/1/publish")
    assert refusal(response) == (409, "nothing_ranked")
    later = {"until": "2099-01-01T00:00:00Z", "reason": "Flood"}
    organizer.put(f"{API}/teams/kite/extension", later)
    assert refusal(rank_and_publish(organizer)) == (403, "submissions_open")
    organizer.put(f"{API}/teams/kite/extension", {"until": None})
    world.open_submissions()
    assert refusal(rank_and_publish(organizer)) == (403, "submissions_open")


def test_no_score_or_rule_changes_after_publishing(world, organizer):
    assert rank_and_publish(organizer).json() == rank_and_publish(organizer).json()
    for response in [
        Api(world.judge).put(f"{ROUND}/reviews/kite", {"marks": FULL_MARKS}),
        Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS}),
        organizer.patch(ROUND, {"closes_at": "2099-01-01T00:00:00Z"}),
        organizer.put(f"{ROUND}/rubric", {"criteria": "malformed"}),
        organizer.post(f"{ROUND}/exclusions", {"judge": "peer", "reason": "x"}),
        organizer.post(f"{ROUND}/assignments"),
    ]:
        assert refusal(response) == (403, "results_published")


def test_a_review_racing_the_publication_is_either_counted_or_refused(committed):
    world = World()
    organizer, judge = world.access(world.organizer), world.access(world.judge)
    run = rank_round(organizer, round_id="main")
    published, reviewed = at_once(
        lambda: publish_round(organizer, round_id="main", number=run.number),
        lambda: save_review(judge, round_id="main", project_id="mend", marks=FULL_MARKS),
    )
    assert isinstance(published, Refusal) != isinstance(reviewed, Refusal)
    assert is_current(run) == isinstance(reviewed, Refusal)


@pytest.mark.usefixtures("three_reviews")
def test_a_correction_is_a_new_version_with_its_reasons_in_public(world, organizer, client):
    rank_and_publish(organizer)
    assert refusal(organizer.post(f"{ROUND}/reopen", {"reason": ""})) == (400, "invalid")
    signed_in(world.organizer).post("/admin/event/hack/rounds/main/reopen/", {"reason": "a\0b"})
    assert not world.round.amendments.exists()
    organizer.post(f"{ROUND}/reopen", {"reason": "A judge mixed up two teams"})
    assert "these results may change" in body(client.get(RESULTS))
    organizer.patch(ROUND, {"method": "raw", "reason": "The rules promised a plain mean"})
    organizer.post(f"{ROUND}/exclusions", {"judge": "sea-judge", "reason": "Private matter"})
    assert rank_and_publish(organizer).json()["version"] == 2

    page = body(client.get(RESULTS))
    for told in ["mixed up two teams", "joint → raw", "promised a plain mean", "left 1 review out"]:
        assert told in page
    assert "Private matter" not in page
    assert "has been replaced" in body(client.get(f"{RESULTS}?version=1"))
    first, second = (Api().get(f"{API}/results?version={n}").json() for n in (1, 2))
    assert (first["results"][0]["score"] < 4.34, second["results"][0]["score"]) == (
        True,
        pytest.approx(13 / 3),
    )


def test_a_conflict_declared_after_publishing_puts_a_notice_on_the_results(world, organizer):
    rank_and_publish(organizer)
    organizer.post(f"{API}/conflicts", {"judge": "peer", "team": "kite"})
    assert world.peer.reviews.get(project=world.kite).state == "recused"
    assert [n["code"] for n in Api().get(f"{API}/results").json()["notices"]] == ["outdated"]


@pytest.mark.parametrize(("options", "status"), [({}, 403), ({"scoring": True}, 200)])
def test_reopening_lets_judges_score_only_if_that_is_asked_for(world, organizer, options, status):
    rank_and_publish(organizer)
    organizer.post(f"{ROUND}/reopen", {"reason": "A mistake", **options})
    review = Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": FULL_MARKS})
    assert review.status_code == status


def test_the_results_say_so_when_a_listed_entry_is_ruled_out_later(organizer, client):
    rank_and_publish(organizer)
    organizer.post(f"{API}/rulings", {"project": "kite", "kind": "disqualify", "reason": "Private"})
    assert "still listed in this version: Kite." in body(client.get(RESULTS))
