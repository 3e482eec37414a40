from typing import Any

from django.core.management.base import CommandError, CommandParser

from evenhand.certificates.issuing import issue_batch, issue_certificates
from evenhand.core import commands
from evenhand.core.progress import progress_bar
from events.access import Access
from events.models import Event


class Command(commands.Command):
    help = "Issue the certificates that an event owes, and end those that no longer hold."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--send-mail", action="store_true", help="mail each new one's link")

    def handle(self, *, slug: str, send_mail: bool, **options: Any) -> None:
        commands.require_schema()
        if not (event := Event.objects.filter(slug=slug).first()):
            raise CommandError(f"There is no event {slug}.")
        with progress_bar("Issuing") as progress:
            issuance = issue_certificates(Access.for_operator(event), send_mail=send_mail)
            while not issuance.finished_at:
                progress(issuance.done, issuance.total)
                issuance = issue_batch(event)
        self.stdout.write(f"Issued {issuance.issued} certificates and ended {issuance.ended}.")
        if issuance.nameless:
            self.warn([f"{issuance.nameless} people got none, because they have no name."])
