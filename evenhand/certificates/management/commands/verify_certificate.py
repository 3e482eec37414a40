from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from evenhand.certificates import terminal
from evenhand.certificates.files import read_signed, require_key
from evenhand.certificates.records import CERTIFICATE, read_record
from evenhand.core import commands


class Command(commands.Command):
    help = "Check a certificate's signed record against a public key, with no database or network."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the JSON file from the certificate's page")
        parser.add_argument("--key", required=True, help=terminal.KEY_HELP)

    def handle(self, *, file: Path, key: str, **options: Any) -> None:
        signed = read_signed(file)
        facts = read_record(signed, CERTIFICATE)
        require_key(signed, key)
        self.stdout.write(f"The signature is good, by the key {signed.key_id}.")
        for name, value in facts.items():
            self.stdout.write(f"  {name}: {terminal.printable(value)}")
        page = terminal.printable(f"{facts['issuer']}/certificates/{facts['code']}/")
        self.warn([f"A file cannot say whether it was revoked since. Its page does: {page}"])
