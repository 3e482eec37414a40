"""gunicorn, with the job worker as one more child of its master process."""

import gc
import logging
import resource
import struct
import subprocess
import sys
from collections.abc import Callable
from importlib import import_module
from socket import SO_RCVTIMEO, SOL_SOCKET
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.http.unreader import SocketUnreader
from gunicorn.workers.gthread import ThreadWorker

from evenhand.core.subprocesses import child_options
from evenhand.ops.lanes import SMALL_BODY
from evenhand.ops.memory import limit_malloc
from evenhand.ops.request_buffer import IDLE_TIMEOUT, RequestBuffer

# Per web process. A thread is made only when needed, and does nothing but wait.
REQUESTS_AT_ONCE = 1000
OPEN_FILES = 8 * REQUESTS_AT_ONCE


def load_application() -> WSGIHandler:
    handler = WSGIHandler()
    import_module(settings.ROOT_URLCONF)  # Imports every view once, before forking.
    # Otherwise a page that reads a few thousand rows sets off a search for cycles through every
    # imported module, which takes longer than the page.
    gc.freeze()
    gc.set_threshold(20_000)
    # A request gives way at every query. Beside a thread that computes, it would then wait 5 ms.
    sys.setswitchinterval(0.0005)
    return handler


class GunicornApplication(BaseApplication):
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return RequestBuffer(load_application())


class WebWorker(ThreadWorker):
    def handle(self, conn: Any) -> Any:
        # gunicorn would wait for ever for the rest of a request's headers.
        conn.sock.setsockopt(SOL_SOCKET, SO_RCVTIMEO, struct.pack("ll", IDLE_TIMEOUT, 0))
        if not (keep_open := super().handle(conn)):
            # And it would wait for the goodbye in its main loop, where everybody waits with it.
            conn.close(graceful=True)
        return keep_open


class GunicornArbiter(Arbiter):
    job_worker: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self.log.error_log.handlers = logging.getLogger().handlers  # They leave secrets out.
        super().start()

    def manage_workers(self) -> None:
        """Also replace a job worker that has died. gunicorn calls this every second."""
        super().manage_workers()
        if self.job_worker is None or self.job_worker.poll() is not None:
            self.job_worker = subprocess.Popen(
                [sys.executable, "-m", "evenhand", "work"],
                # Ctrl-C is for the master, which then stops it. A session of its own would get
                # half of the processors from Linux, however nice its threads are.
                process_group=0,
                **child_options(),
            )

    def stop(self, graceful: bool = True) -> None:
        if self.job_worker:
            self.job_worker.terminate()
        super().stop(graceful)
        if self.job_worker:
            try:
                self.job_worker.wait(self.cfg.graceful_timeout)
            except subprocess.TimeoutExpired:
                self.job_worker.kill()


def run_server(*, bind: str, workers: int, when_ready: Callable[[], None]) -> None:
    connections.close_all()  # Forked workers must not share a connection.
    _allow_open_files()
    limit_malloc()
    # Asked for less than it has received, gunicorn copies the rest again at every read.
    SocketUnreader.max_body_chunk = SMALL_BODY
    options = {
        "bind": [bind],
        "workers": workers,
        "worker_class": WebWorker,
        "threads": REQUESTS_AT_ONCE,
        "worker_connections": 2 * REQUESTS_AT_ONCE,
        "keepalive": 75,  # A new connection is what bad wifi is worst at.
        "preload_app": True,
        "graceful_timeout": 10,
        "control_socket_disable": True,
        "loglevel": "warning",
        "when_ready": lambda master: when_ready(),
    }
    GunicornArbiter(GunicornApplication(options)).run()


def _allow_open_files() -> None:
    """The usual limit of 1,024 is less than one deadline's connections."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
