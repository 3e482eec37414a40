import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from evenhand.certificates.bundles import MAX_BYTES, Audit, audit_bundle
from evenhand.certificates.terminal import KEY_HELP, plain
from evenhand.core import commands

LEADERS_SHOWN = 10


class Command(commands.Command):
    help = "Check an auditor's bundle: its signature, then its ranking. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bundle", type=Path)
        parser.add_argument("--key", help=KEY_HELP)
        parser.add_argument("--format", choices=("text", "json"), default="text")

    def handle(self, *, bundle: Path, key: str | None, format: str, **options: Any) -> None:
        audit = audit_bundle(commands.read_file(bundle, limit=MAX_BYTES), key=key)
        if format == "json":
            report = {"key_id": audit.signed.key_id, "key_checked": bool(key)}
            details = {"record": json.loads(audit.signed.record), "standings": audit.standings}
            self.stdout.write(json.dumps(report | details, indent=2))
        else:
            self.stdout.write("\n".join(_lines(audit)))
        if not key:
            caution = "Anybody can make a key. Compare this one with the portal's, or give --key."
            self.warn([caution])


def _lines(audit: Audit) -> list[str]:
    facts, ranks = audit.facts, {row["id"]: row["rank"] for row in audit.standings}
    leaders = [row for row in audit.standings[:LEADERS_SHOWN] if row["rank"]]
    return [
        plain(f"{facts['event']}, round {facts['round']}, version {facts['version']}"),
        f"Published {facts['published_at']}, signed {facts['signed_at']}.",
        f"The signature is good, by the key {audit.signed.key_id}.",
        f"The ranking of {len(ranks)} projects follows from the {audit.judgments} reviews or "
        f"comparisons. No score is off by more than {audit.largest_difference:.0e}.",
        *(f"{row['rank']:5}  {row['score']:6.3f}  {plain(row['title'])}" for row in leaders),
        *(
            plain(f"{award['prize']}: {award['title']} (ranked {ranks.get(award['project'])})")
            for award in facts["awards"]
        ),
        f"The audit log then had {facts['audit_length']} rows, and the head {facts['audit_head']}.",
    ]
