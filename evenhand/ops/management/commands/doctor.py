import json
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError, CommandParser

from evenhand.core import commands
from evenhand.ops.doctor import run_checks


class Command(commands.Command):
    help = "Find what is wrong with this installation. Run it with the same settings as `serve`."
    requires_system_checks = "__all__"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=["table", "json"], default="table")

    def handle(self, *, format: str, **options: Any) -> None:
        findings = list(run_checks())
        styles = {"ok": self.style.SUCCESS, "note": self.style.WARNING, "fault": self.style.ERROR}
        if format == "json":
            self.stdout.write(json.dumps([{"subject": s, **asdict(f)} for s, f in findings]))
        else:
            for subject, finding in findings:
                level = styles[finding.level](f"{finding.level:<5}")
                self.stdout.write(f"{level}  {subject:<8}  {finding.text}")
        if faults := sum(finding.level == "fault" for _subject, finding in findings):
            raise CommandError(f"Faults found: {faults}.")
