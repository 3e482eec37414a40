from typing import Any

from audit.keys import rotate_key
from audit.services import OPERATOR
from evenhand.core import commands


class Command(commands.Command):
    help = "Sign with a new key from now on. What the old keys signed stays valid."

    def handle(self, **options: Any) -> None:
        commands.require_schema()
        self.stdout.write(f"Now signing with the key {rotate_key(actor=OPERATOR).id}.")
