from datetime import timedelta
from threading import Event

import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from evenhand.ops import jobs

pytestmark = pytest.mark.usefixtures("committed")
to_do = []


@task()
def errand():
    return to_do.pop(0)()


@pytest.fixture
def lane():
    to_do.clear()
    errand.enqueue()
    return jobs.QueueWorker("default")


def states():
    return list(DBTaskResult.objects.order_by("enqueued_at").values_list("status", flat=True))


def fail(error):
    def failing():
        raise error

    return failing


def test_a_long_job_keeps_its_lease(lane, freeze):
    def long_job():
        freeze(timezone.now() + 2 * jobs.LEASE)
        jobs.renew_leases([lane])
        return [states(), jobs.requeue_abandoned_jobs()]

    to_do.append(long_job)
    lane.run_ready_jobs()
    job = DBTaskResult.objects.get(queue_name="default")
    assert job.return_value == [["RUNNING"], 0]


def test_a_job_that_met_an_outage_runs_again_and_one_with_a_fault_does_not(lane, freeze):
    to_do.extend([fail(OperationalError("disk is full")), fail(ZeroDivisionError())])
    with pytest.raises(OperationalError):
        lane.run_ready_jobs()
    freeze(timezone.now() + 2 * jobs.LEASE)
    jobs.renew_leases([lane])
    assert jobs.requeue_abandoned_jobs() == 1
    lane.run_ready_jobs()
    assert (states(), to_do) == (["FAILED"], [])
    jobs.delete_old_jobs()
    assert states() == ["FAILED"]
    freeze(timezone.now() + jobs.RETENTION + timedelta(seconds=1))
    jobs.delete_old_jobs()
    assert states() == []


def test_a_job_that_keeps_ending_its_worker_is_given_up(lane, freeze):
    starts = 0
    while job := DBTaskResult.objects.ready().first():
        job.claim("killed")
        starts += 1
        freeze(timezone.now() + 2 * jobs.LEASE)
        jobs.requeue_abandoned_jobs()
    assert (starts, states()) == (jobs.MAX_STARTS, ["FAILED"])


def test_a_chore_outlives_its_errors():
    stop = Event()
    turns = [fail(OperationalError()), fail(KeyError()), stop.set]
    jobs.run_periodically(lambda: turns.pop(0)(), every=0, until=stop)
    assert turns == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps its own")
def test_sqlites_planner_is_told_how_large_the_tables_are(lane):
    jobs.refresh_statistics()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT stat FROM sqlite_stat1 WHERE tbl = %s", [DBTaskResult._meta.db_table]
        )
        assert cursor.fetchone()[0].split()[0] == "1"
        cursor.execute("DROP TABLE sqlite_stat1")
