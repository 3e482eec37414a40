import csv
import json
from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from evenhand.core.hashing import canonical_json, sha256
from evenhand.ops.jobs import LEASE, requeue_abandoned_jobs
from judging import engine, orders
from judging.inputs import analyse
from judging.models import RankingRun, Round
from judging.services import runs
from tests.world import API, ROUND, Api, body, confirmed, refusal, signed_in

RUNS = f"{ROUND}/runs"


def reviews_by_project(api):
    report = api.get(f"{RUNS}/{api.post(RUNS).json()['number']}").json()["report"]
    return {row["id"]: row["reviews"] for row in report["projects"]}


def test_the_portal_offers_exactly_the_engines_methods_and_policies():
    assert set(Round.Method.values) == set(engine.METHODS)
    assert set(Round.Duplicates.values) == set(engine.DUPLICATE_POLICIES)


def test_a_stored_run_matches_its_hashes_and_can_be_recomputed_from_its_inputs(world):
    Api(world.organizer).post(RUNS)
    run = RankingRun.objects.get()
    assert (sha256(run.inputs), sha256(run.result)) == (run.inputs_hash, run.result_hash)
    assert canonical_json(analyse(json.loads(run.inputs))) == run.result
    assert [entry.data.get("result") for entry in world.log()] == [None, run.result_hash]


def test_ranking_unchanged_scores_again_gives_the_same_run(world):
    api = Api(world.organizer)
    assert api.post(RUNS).json() == api.post(RUNS).json()
    assert RankingRun.objects.count() == 1


def test_drafts_never_count(world):
    Api(world.judge).put(f"{ROUND}/reviews/mend", {"marks": {"impact": 5}, "submit": False})
    assert reviews_by_project(Api(world.organizer)) == {"kite": 2, "loaf": 2, "buoy": 1, "mend": 0}


def test_excluding_a_review_or_a_judge_needs_a_reason_and_is_reversible(world):
    api, path = Api(world.organizer), f"{ROUND}/exclusions"
    assert refusal(api.post(path, {"judge": "peer", "reason": " "})) == (400, "invalid")
    one = api.post(path, {"judge": "peer", "project": "kite", "reason": "Knows them"}).json()
    assert reviews_by_project(api) == {"kite": 1, "loaf": 2, "buoy": 1, "mend": 0}
    every = api.post(path, {"judge": "peer", "reason": "Left early"}).json()
    assert reviews_by_project(api) == {"kite": 1, "loaf": 1, "buoy": 1, "mend": 0}
    for exclusion in (one, every):
        api.delete(f"{path}/{exclusion['id']}")
    assert reviews_by_project(api) == {"kite": 2, "loaf": 2, "buoy": 1, "mend": 0}


def test_the_admin_excludes_and_restores(world):
    client = signed_in(world.organizer)
    form = {"round": world.round.pk, "judge": world.peer.pk, "project_id": "kite", "reason": "Kin"}
    client.post("/admin/judging/exclusion/add/?_changelist_filters=event%3Dhack", form)
    exclusion = world.round.exclusions.get(judge=world.peer, project=world.kite, reason="Kin")
    confirmed(client, f"/admin/judging/exclusion/{exclusion.pk}/delete/")
    assert world.actions() == ["review.excluded", "review.restored"]


def test_a_large_round_is_ranked_by_a_job_that_survives_its_worker(world, monkeypatch):
    monkeypatch.setattr("judging.inputs.LARGEST_AT_ONCE", 3)
    api, page = Api(world.organizer), "/admin/event/hack/rounds/main/runs/1/"
    assert api.post(RUNS).status_code == 202
    assert "Computing the ranking" in body(signed_in(world.organizer).get(page))
    assert refusal(api.post(f"{RUNS}/1/publish")) == (409, "run_not_finished")

    DBTaskResult.objects.get().claim("killed-worker")
    assert requeue_abandoned_jobs() == 0
    DBTaskResult.objects.update(started_at=timezone.now() - LEASE - timedelta(seconds=1))
    assert requeue_abandoned_jobs() == 1
    job = DBTaskResult.objects.ready().get()
    for _ in range(2):
        job.task.call(*job.task_result.args)
    assert api.get(f"{RUNS}/1").json()["state"] == "done"
    assert world.actions().count("run.finished") == 1


def test_a_large_rounds_other_methods_and_outlook_come_from_jobs(world, monkeypatch):
    api = Api(world.organizer)
    api.post(RUNS)
    at_once = api.get(f"{RUNS}/1/methods").json()
    monkeypatch.setattr("judging.inputs.LARGEST_AT_ONCE", 3)
    for _ in range(2):
        assert api.get(f"{RUNS}/1/methods").status_code == 202
        assert api.get(f"{ROUND}/dashboard").json()["prospects"] == {"prizes": [], "current": False}
    assert DBTaskResult.objects.count() == 2
    for job in DBTaskResult.objects.all():
        job.task.call(*job.task_result.args)
    assert api.get(f"{RUNS}/1/methods").json() == at_once
    assert api.get(f"{ROUND}/dashboard").json()["prospects"]["current"] is True


def test_a_large_rounds_close_calls_are_found_without_fitting_it_again(world, monkeypatch):
    def ranked():
        api.post(RUNS)
        job = DBTaskResult.objects.latest("enqueued_at")
        job.task.call(*job.task_result.args)
        return world.round.runs.latest("number")

    monkeypatch.setattr("judging.inputs.LARGEST_AT_ONCE", 3)
    api, fitted = Api(world.organizer), []
    fit = orders.ordering_of
    monkeypatch.setattr(orders, "ordering_of", lambda inputs: fitted.append(1) or fit(inputs))
    first = ranked()
    kept = orders.plausible_orders.__wrapped__(first)
    assert (len(kept.ranked), fitted) == (2, [])

    world.change_round(method="raw")
    orders.plausible_orders.__wrapped__(ranked())
    assert fitted == []
    again = orders.plausible_orders.__wrapped__(first)  # Only the latest run's are kept.
    assert (again.ranked, again.levels.tolist(), fitted) == (kept.ranked, kept.levels.tolist(), [1])


@pytest.mark.parametrize("step", ["fit_and_analyse", "keep_orders"])
def test_a_failed_run_says_so_and_can_be_tried_again(world, monkeypatch, step):
    with monkeypatch.context() as broken:
        broken.setattr("judging.inputs.LARGEST_AT_ONCE", 3)
        run = runs.rank_round(world.access(world.organizer), round_id="main")
        broken.setattr(runs, step, lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            runs.compute_run.call(run.pk)
    api = Api(world.organizer)
    assert api.get(f"{RUNS}/1").json()["state"] == "failed"
    assert api.post(RUNS).json()["state"] == "done"


def test_scores_export_with_a_column_per_criterion_and_inert_text(world):
    world.judge.reviews.filter(project=world.kite).update(comment="=HYPERLINK(1)")
    rows = list(csv.DictReader(body(Api(world.organizer).get(f"{API}/scores.csv")).splitlines()))
    assert len(rows) == 5
    assert rows[0] == {
        "round": "main",
        "judge": "judge",
        "judge_name": "Judge",
        "project": "kite",
        "title": "Kite",
        "track": "land",
        "project_version": "1",
        "excluded": "False",
        "feedback": "",
        "comment": "'=HYPERLINK(1)",
        "impact": "5",
        "execution": "5",
        "originality": "4",
        "score": "4.6667",
        "on_paper": "False",
        "round_name": "Judging",
        "track_name": "Land",
        "duplicate_of": "",
        "rubric": "impact (1-5, weight 1); execution (1-5, weight 1); originality (1-5, weight 1)",
    }
