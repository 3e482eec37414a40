from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from audit.models import SITE_CHAIN, Chain
from audit.verification import first_break
from evenhand.certificates.files import read_signed
from evenhand.certificates.verification import signature_faults
from evenhand.core import commands
from events.models import Event


class Command(commands.Command):
    help = "Check every audit chain and every signed result, and name the first fault of each."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--event", metavar="SLUG", help="check only this event's chain")
        parser.add_argument(
            "--signed",
            metavar="FILE",
            type=Path,
            action="append",
            default=[],
            help="a signed record of results that was kept elsewhere, to hold the database to",
        )

    def handle(self, *, event: str | None, signed: list[Path], **options: Any) -> None:
        commands.require_schema()
        events = Event.objects.filter(slug=event) if event else Event.objects.all()
        names = {row.chain: f"event {row.slug}" for row in events}
        if event and not names:
            raise CommandError(f"There is no event {event}.")
        chains = Chain.objects.in_bulk(names if event else None)
        faults = [
            f"{name}: the whole chain is missing" for k, name in names.items() if k not in chains
        ]
        for key, chain in chains.items():
            name = "the site" if key == SITE_CHAIN else names.get(key, f"chain {key}")
            if broken := first_break(chain):
                faults.append(f"{name}: row {broken.number} is broken: {broken.cause}")
            else:
                self.stdout.write(f"{name}: {chain.length} rows intact, head {chain.head}")
        faults += signature_faults(events, list(map(read_signed, signed)))
        if faults:
            raise CommandError("\n".join(faults))
