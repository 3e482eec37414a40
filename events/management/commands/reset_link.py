from typing import Any

from django.core.management.base import CommandParser

from evenhand.core import commands
from events.accounts.links import issue_reset_link


class Command(commands.Command):
    help = "Print a link with which an account's holder sets a new password, once, within a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="EMAIL", help="the account's address")

    def handle(self, *, email: str, **options: Any) -> None:
        commands.require_schema()
        self.stdout.write(issue_reset_link(email=email))
