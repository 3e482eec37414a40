import logging
import os
import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.db import connection

from audit import triggers
from evenhand.core import commands
from evenhand.core.tabular.reader import MAX_BYTES
from evenhand.demo.setup import Demo, set_up_demo
from evenhand.ops.server import run_server
from evenhand.ops.starting import one_at_a_time
from events.models import User
from judging.scoresheets.dogfood import read_dogfood

WILDCARD_HOSTS = {"0.0.0.0", "::"}

logger = logging.getLogger(__name__)


class Command(commands.Command):
    help = "Migrate, then run the web server and the job worker."
    requires_system_checks = "__all__"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8080", metavar="HOST:PORT")
        parser.add_argument(
            "--demo",
            nargs="?",
            const="",
            metavar="FILE",
            help="switch on the demo accounts, with a DOGFOOD file or the built-in events",
        )
        parser.add_argument(
            "--workers", type=int, default=min(os.cpu_count() or 1, 4), help="web processes"
        )

    def handle(self, *, bind: str, demo: str | None, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers needs to be 1 or more.")
        host, port = _free_address(bind)
        if not settings.GIVEN_URL:
            settings.BASE_URL = f"http://{f'127.0.0.1:{port}' if host in WILDCARD_HOSTS else bind}"
            settings.ALLOWED_HOSTS.append(f"[{host}]" if ":" in host else host)
        settings.DEMO = demo is not None
        file = read_dogfood(commands.read_file(Path(demo), limit=MAX_BYTES)) if demo else None
        call_command("migrate", verbosity=0, interactive=False)
        with one_at_a_time():
            _restore_triggers()
            greeting = (
                self.demo_greeting(set_up_demo(file)) if settings.DEMO else _first_admin_hint()
            )

        def greet() -> None:
            self.stdout.write(f"{greeting}Evenhand is at {settings.BASE_URL}/ (Ctrl-C stops it).")
            self.stdout.flush()

        run_server(bind=bind, workers=workers, when_ready=greet)

    def demo_greeting(self, demo: Demo) -> str:
        self.warn(demo.warnings)
        sign_ins = "".join(
            f"  {role:<12} {sign_in.user.email:<25} {sign_in.password}\n"
            for role, sign_in in demo.accounts.items()
        )
        return (
            f"For the DOGFOOD checker, also in {demo.config_path}:\n\n{demo.config}\n"
            f"Demo sign-ins:\n\n{sign_ins}\n"
        )


def _restore_triggers() -> None:
    if triggers.missing(connection):
        logger.warning("The audit log's triggers were gone, and are back. Run `verify_audit`.")
        triggers.install(connection)


def _first_admin_hint() -> str:
    if User.objects.filter(is_superuser=True, is_demo=False).exists():
        return ""
    program = "evenhand" if settings.INSTALLED else "python manage.py"
    return f"There is no admin yet. Create the first with: {program} createsuperuser\n"


def _free_address(bind: str) -> tuple[str, int]:
    """Return the host and port, or fail at once if they cannot be listened on."""
    try:
        address = urlsplit(f"//{bind}")
        host, port = address.hostname, address.port
        if not host or not port:
            raise ValueError("it should look like 127.0.0.1:8080")
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (ValueError, OSError) as error:
        raise CommandError(f"Cannot listen on {bind}: {error}. Choose another --bind.") from None
    return host, port
