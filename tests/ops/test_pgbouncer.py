"""The portal behind a real PgBouncer, which hands each transaction to another session."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from django.db import connection
from psycopg.conninfo import conninfo_to_dict

from benchmarks.load.processes import free_port, listens, wait_until
from tests.live.conftest import own_database, serving
from tests.live.test_serve import fetch
from tests.ops.daemons import open_folder, require

pytestmark = [
    pytest.mark.slow,
    pytest.mark.database,
    pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL"),
]

# Wiping the session after each transaction makes any reliance on it fail every time.
CONFIG = """
[databases]
evenhand = {database}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
server_reset_query = DEALLOCATE ALL; CLOSE ALL
server_reset_query_always = 1
"""
HELD_LOCKS = """SELECT pid FROM pg_locks JOIN pg_database ON database = pg_database.oid
    WHERE locktype = 'advisory' AND datname = current_database()"""


@pytest.fixture
def pooled():
    require("pgbouncer")
    with own_database() as direct, open_folder() as home:
        given, port = conninfo_to_dict(direct["DATABASE_URL"]), free_port()
        database = " ".join(f"{name}={value}" for name, value in given.items())
        (home / "pgbouncer.ini").write_text(CONFIG.format(database=database, port=port))
        with subprocess.Popen(["pgbouncer", "-qu", "postgres", home / "pgbouncer.ini"]) as pooler:
            try:
                wait_until(lambda: listens(port), "PgBouncer")
                yield {"DATABASE_URL": f"postgres://evenhand@127.0.0.1:{port}/evenhand"}
            finally:
                pooler.terminate()


def test_two_instances_start_together_serve_and_back_up_behind_pgbouncer(pooled, tmp_path):
    def start(_number):
        return stack.enter_context(serving(tmp_path / "data", "--demo", "--workers=1", **pooled))

    with ExitStack() as stack, ThreadPoolExecutor(6) as threads:
        servers = list(threads.map(start, range(2)))
        auth, routes = servers[0].checker["auth"], servers[0].checker["routes"]
        visits = [
            (server.url + routes[route], auth[role])
            for route, role in [("judge_scores", "judge_a"), ("csv_export", "organizer")] * 6
            for server in servers
        ]
        assert [status for status, _text in threads.map(fetch, *zip(*visits, strict=True))] == [
            200
        ] * 24
        servers[0].manage("export_event", "finished", "--output", tmp_path / "event.zip")
        assert servers[0].manage("backup", tmp_path / "backup.zip").startswith("Wrote")
        with psycopg.connect(pooled["DATABASE_URL"]) as client:
            assert client.execute(HELD_LOCKS).fetchall() == []


def test_a_direct_connection_keeps_its_plans_and_cursors(db):
    with connection.chunked_cursor() as cursor:
        assert isinstance(cursor.cursor, psycopg.ServerCursor)
    assert connection.has_own_session
