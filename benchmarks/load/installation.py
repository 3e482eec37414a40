"""A throwaway installation. This process uses its database too, to fill it and to check it."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import django
from django.core.management import call_command
from django.db import connections

from benchmarks.load.bucket import start_bucket
from benchmarks.load.processes import Service, free_port

ROOT = Path(__file__).resolve().parents[2]
SMALL_DISK = "512m"


class Installation:
    def __init__(
        self, stack: ExitStack, *, postgresql: bool, workers: int, small_disk: bool, bucket: bool
    ) -> None:
        self.stack, self.workers = stack, workers
        self.home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="evenhand-load-")))
        self.home.chmod(0o755)  # PostgreSQL and nginx run as other users.
        self.log, self.disk = self.home / "log", self.home / "disk"
        self.disk.mkdir()
        if small_disk:
            mount = ["mount", "-t", "tmpfs", "-o", f"size={SMALL_DISK}", "tmpfs", str(self.disk)]
            subprocess.run(mount, check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", str(self.disk)])
        self.port, self.mail_port = free_port(), free_port()
        for name in [name for name in os.environ if name.startswith("EVENHAND_")]:
            del os.environ[name]
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "evenhand.settings",
            "EVENHAND_DATA_DIR": str(self.disk / "data"),
            "EVENHAND_SECRET_KEY": secrets.token_urlsafe(48),
            "EVENHAND_URL": f"http://127.0.0.1:{self.port}",
            "EMAIL_URL": f"smtp://127.0.0.1:{self.mail_port}",
            "EMAIL_PER_MINUTE": "60000",
            "DATABASE_URL": "",
        }
        self.postgresql = self._start_postgresql() if postgresql else None
        if bucket:
            os.environ |= start_bucket(stack, self.home)
        django.setup()
        call_command("migrate", verbosity=0)
        stack.callback(connections.close_all)

    def serve(self, port: int | None = None, **variables: str) -> Service:
        connections.close_all()  # A crash is a different thing while SQLite is open elsewhere.
        port = port or self.port
        command = [sys.executable, ROOT / "manage.py", "serve", "--bind", f"127.0.0.1:{port}"]
        portal = Service(
            [*command, "--workers", self.workers],
            log=self.log,
            ready=lambda: is_healthy(port),
            env=os.environ | variables,
        )
        return self.stack.enter_context(portal)

    def cpu_seconds(self, portal: Service) -> float:
        return sum(service.cpu_seconds() for service in (portal, self.postgresql) if service)

    def log_lines(self) -> list[str]:
        return self.log.read_text().splitlines()

    def _start_postgresql(self) -> Service:
        """With its default durability, on a socket in its own folder."""
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        folder = self.disk / "postgresql"
        folder.mkdir(mode=0o700)
        owner: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "postgres")
            owner["user"] = "postgres"
        create = [programs / "initdb", "data", "-U", "evenhand", "-A", "trust", "-E", "UTF8"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **owner)
        os.environ["DATABASE_URL"] = f"postgres://evenhand@/postgres?host={folder}"
        ask = [programs / "pg_isready", "--quiet", "--dbname", os.environ["DATABASE_URL"]]
        server = Service(
            [programs / "postgres", "-D", "data", "-k", folder, "-c", "listen_addresses="],
            log=self.log,
            ready=lambda: subprocess.run(ask).returncode == 0,
            stop_with=signal.SIGINT,
            **owner,
        )
        return self.stack.enter_context(server)


def is_healthy(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    with suppress(OSError, HTTPException), closing(connection):
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False
