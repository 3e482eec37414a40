import json
from typing import Any

from django.core.management.base import CommandParser

from evenhand.core import commands
from judging.planner import PlannerForm, plan


class Command(commands.Command):
    help = "Before an event: what its judges' time buys, under even and focused judging."

    def add_arguments(self, parser: CommandParser) -> None:
        for name, field in PlannerForm.base_fields.items():
            flag = f"--{name.replace('_', '-')}"
            parser.add_argument(flag, default=field.initial, help=f"{field.label} (%(default)s)")
        parser.add_argument("--format", choices=["table", "json"], default="table")

    def handle(self, *, format: str, **options: Any) -> None:
        answer = plan(options)
        if format == "json":
            self.stdout.write(json.dumps(answer, indent=2))
            return
        self.stdout.write(
            f"{answer['reviews']} reviews fit: {answer['reviews_per_judge']} for each judge, "
            f"{answer['reviews_per_project']:.1f} for each project.\n\n"
            f"{'':9}{'Baseline':>9}{'Ranked':>8}{'Minutes':>9}{'True winner':>13}{'True top':>12}"
        )
        for way in ("even", "focused"):
            row = answer[way]
            winner, top = (
                f"{row[k]['value']:.0%} ± {row[k]['error']:.0%}" for k in ("winner", "top")
            )
            self.stdout.write(
                f"{way.title():9}{row['baseline']:9}{row['coverage']:8.0%}{row['minutes']:9.0f}"
                f"{winner:>13}{top:>12}"
            )
