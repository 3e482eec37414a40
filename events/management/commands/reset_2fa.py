from typing import Any

from django.core.management.base import CommandParser

from evenhand.core import commands
from events.accounts.second_factor.services import reset_second_factor


class Command(commands.Command):
    help = "Remove an account's second factor, and end its sessions and API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="EMAIL", help="the account's address")

    def handle(self, *, email: str, **options: Any) -> None:
        commands.require_schema()
        reset_second_factor(email=email)
        self.stdout.write(f"{email} now signs in without a second factor, and can set up another.")
