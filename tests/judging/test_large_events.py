"""Work on a whole event: done by a job when it is long, and never under the event's lock."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from evenhand.core.errors import Invalid
from evenhand.ops.jobs import QueueWorker
from events.models import Role
from events.services.people import remove_person
from events.web.admin import jobs
from judging.models import Review
from judging.services import assignments, planning, rubrics
from judging.services.conflicts import settle_conflict
from judging.services.reviews import save_review
from judging.services.rounds import update_round
from tests.factories import make_project
from tests.world import API, Api, World, body, refusal, signed_in

ROUND = "/admin/event/hack/rounds/main"
EXPORT = "/admin/event/hack/export/"


@pytest.fixture
def browser(world, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_ROWS_INLINE", 0)
    return signed_in(world.organizer)


def run_jobs():
    worker = QueueWorker("default")
    for job in DBTaskResult.objects.ready():
        worker.run_task(job)


def when_done(browser, started):
    assert "refreshes by itself" in body(browser.get(started.url))
    run_jobs()
    return browser.get(started.url, follow=True)


def test_jobs_preview_and_make_a_large_assignment(world, browser):
    before = Review.objects.count()
    page = when_done(browser, browser.get(f"{ROUND}/assignments/?project=kite"))
    assert "Assign 1 review<" in body(page)
    assert page.context["form"].initial == {"projects": ["kite"]}
    started = browser.post(f"{ROUND}/assign/")
    assert Review.objects.count() == before
    assert "Reviews assigned: 1." in body(when_done(browser, started))
    assert Review.objects.count() == before + 1
    assert (world.log()[-1].action, world.log()[-1].actor) == (
        "reviews.assigned",
        "person:organizer",
    )


def test_a_job_needs_the_permission_when_it_runs(world, browser):
    started = signed_in(world.person("colleague", Role.ORGANIZER)).post(f"{ROUND}/assign/")
    remove_person(world.access(world.organizer), person_id="colleague")
    page = when_done(browser, started)
    assert (page.context["title"], "reviews.assigned" in world.actions()) == (
        "It could not be done",
        False,
    )


def test_a_job_that_breaks_says_so(browser, monkeypatch):
    monkeypatch.setattr(assignments, "plan_assignments", lambda *a, **k: 1 / 0)
    assert "log has the cause" in body(when_done(browser, browser.post(f"{ROUND}/assign/")))


def test_a_job_shows_only_on_its_own_page_of_its_own_event(world, browser):
    query = browser.post(EXPORT).url.removeprefix(EXPORT)
    run_jobs()
    other = f"/admin/event/{world.other_event.slug}/export/{query}&download=1"
    assert signed_in(world.admin).get(other).status_code == 404
    assert browser.get(f"{ROUND}/rubric/{query}").status_code == 404
    assert browser.get(f"{EXPORT}?job=nonsense").status_code == 200


def test_a_large_rubrics_preview_comes_back_with_what_was_typed(world, browser):
    def shown(page):
        fields = [*page.context["rows"].management_form, *page.context["form"]]
        fields += [field for row in page.context["rows"] for field in row]
        return {field.html_name: field.value() for field in fields if field.value() is not None}

    typed = shown(browser.get(f"{ROUND}/rubric/")) | {"form-0-weight": 9, "reason": "It matters"}
    refused = browser.post(f"{ROUND}/rubric/", typed | {"form-0-weight": -1, "preview": ""})
    assert "the weight has to be 0, or between" in body(refused)
    started = browser.post(f"{ROUND}/rubric/", typed | {"preview": ""})
    page = when_done(browser, started)
    assert "If you save this" in body(page)
    assert shown(page) == typed
    assert browser.post(started.url, shown(page)).status_code == 302
    world.round.refresh_from_db()
    assert world.round.rubric.criteria[0].weight == 9


def test_a_large_archive_is_prepared_by_a_job_and_kept_for_an_hour(world, browser, freeze):
    assert "Prepare the archive" in body(browser.get(EXPORT))
    started = browser.post(EXPORT)
    assert "It is ready" in body(when_done(browser, started))
    archive = browser.get(f"{started.url}&download=1").getvalue()
    assert archive == Api(world.organizer).get(f"{API}/export.zip").getvalue()
    assert zipfile.ZipFile(io.BytesIO(archive)).testzip() is None
    freeze(timezone.now() + timedelta(minutes=61))
    run_jobs()
    assert "Prepare the archive" in body(browser.get(f"{started.url}&download=1"))


def test_a_large_workbook_is_prepared_by_a_job_too(world, browser):
    started = browser.post(EXPORT, {"xlsx": ""})
    page = body(when_done(browser, started))
    assert ("Prepare the archive" in page, "Prepare the workbook" in page) == (True, False)
    download = browser.get(f"{started.url}&download=1")
    assert download.filename == "hack.xlsx"
    assert download.getvalue() == Api(world.organizer).get(f"{API}/export.xlsx").getvalue()


def assign_while(world, monkeypatch, meanwhile):
    """Assign, with something else happening between the plan and the lock."""
    plan = assignments.plan_assignments

    def plan_and_be_overtaken(*args, **options):
        monkeypatch.undo()
        meanwhile()
        return plan(*args, **options)

    monkeypatch.setattr(assignments, "plan_assignments", plan_and_be_overtaken)
    return assignments.assign_reviews(world.access(world.organizer), round_id="main").pairs


def test_a_conflict_declared_during_planning_is_respected(world, monkeypatch):
    boss, team = world.access(world.organizer), world.mend.team.external_id
    assert assign_while(
        world, monkeypatch, lambda: settle_conflict(boss, judge_id="peer", team_id=team, reason="")
    ) == []  # fmt: skip


def test_a_target_lowered_during_planning_is_not_passed(world, monkeypatch):
    boss, changes = world.access(world.organizer), {"reviews_per_project": 1}
    make_project(world.land, "new")
    pairs = assign_while(
        world, monkeypatch, lambda: update_round(boss, round_id="main", changes=changes)
    )
    assert [project for _judge, project in pairs] == ["new"]


def test_a_conflict_declared_just_before_the_lock_is_respected(world, monkeypatch):
    boss, lock = world.access(world.organizer), planning.changing_round

    def overtaken(*args):
        settle_conflict(boss, judge_id="peer", team_id=world.mend.team.external_id, reason="")
        return lock(*args)

    monkeypatch.setattr(planning, "changing_round", overtaken)
    assert assignments.assign_reviews(boss, round_id="main").pairs == []


def test_a_review_during_planning_costs_no_second_reading(world, monkeypatch):
    def review():
        marks = {criterion.key: 3 for criterion in world.round.rubric.criteria}
        save_review(world.access(world.judge), round_id="main", project_id="mend", marks=marks)
        monkeypatch.setattr("judging.services.planning.Workload", None)

    assert assign_while(world, monkeypatch, review) == [("peer", "mend")]


@pytest.mark.parametrize(
    ("path", "module", "slow_part"),
    [("assignments", assignments, "plan_assignments"), ("rubric/preview", rubrics, "ranking_of")],
)
def test_the_engine_runs_in_no_transaction_even_with_a_key(
    committed, monkeypatch, path, module, slow_part
):
    world, seen, slow = World(), set(), getattr(module, slow_part)
    monkeypatch.setattr(
        module, slow_part, lambda *a, **k: seen.add(connection.in_atomic_block) or slow(*a, **k)
    )
    client = Api(world.organizer)
    client.defaults["HTTP_IDEMPOTENCY_KEY"] = "k-1"
    first, again = (
        client.post(f"{API}/rounds/main/{path}", {"criteria": [{"label": "Impact"}]}) for _ in "ab"
    )
    assert (first.status_code, seen) == (200, {False})
    assert (again.content, again["Idempotent-Replayed"]) == (first.content, "true")


def test_too_many_criteria_are_refused_unread_and_without_the_lock(world, monkeypatch):
    monkeypatch.setattr(rubrics, "changing_round", None)
    answer = Api(world.organizer).put(f"{API}/rounds/main/rubric", {"criteria": [{}] * 10_000})
    assert refusal(answer) == (400, "invalid")
    assert "no more than 50" in body(answer)
    assert len(answer.content) < 1000
    with pytest.raises(Invalid, match="between 1 and 50"):
        rubrics.revise_rubric(world.access(world.organizer), round_id="main", criteria=[{}] * 51)
