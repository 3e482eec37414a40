import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from evenhand.certificates.bundles import MAX_BYTES, VerifiedBundle, verify_bundle
from evenhand.certificates.terminal import KEY_HELP, printable
from evenhand.core import commands

LEADERS_SHOWN = 10


class Command(commands.Command):
    help = "Check an auditor's bundle: its signature, then its ranking. Needs no database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bundle", type=Path)
        parser.add_argument("--key", help=KEY_HELP)
        parser.add_argument("--format", choices=("text", "json"), default="text")

    def handle(self, *, bundle: Path, key: str | None, format: str, **options: Any) -> None:
        verified = verify_bundle(commands.read_file(bundle, limit=MAX_BYTES), key=key)
        if format == "json":
            report = {"key_id": verified.signed.key_id, "key_checked": bool(key)}
            details = {
                "record": json.loads(verified.signed.record),
                "standings": verified.standings,
            }
            self.stdout.write(json.dumps(report | details, indent=2))
        else:
            self.stdout.write("\n".join(_lines(verified)))
        if not key:
            caution = "Anybody can make a key. Compare this one with the portal's, or give --key."
            self.warn([caution])


def _lines(verified: VerifiedBundle) -> list[str]:
    facts, ranks = verified.facts, {row["id"]: row["rank"] for row in verified.standings}
    leaders = [row for row in verified.standings[:LEADERS_SHOWN] if row["rank"]]
    return [
        printable(f"{facts['event']}, round {facts['round']}, version {facts['version']}"),
        f"Published {facts['published_at']}, signed {facts['signed_at']}.",
        f"The signature is good, by the key {verified.signed.key_id}.",
        f"The ranking of {len(ranks)} projects follows from the {verified.judgments} reviews or "
        f"comparisons. No score is off by more than {verified.largest_difference:.0e}.",
        *(f"{row['rank']:5}  {row['score']:6.3f}  {printable(row['title'])}" for row in leaders),
        *(printable(_award_line(award, ranks.get(award["project"]))) for award in facts["awards"]),
        f"The audit log then had {facts['audit_length']} rows, and the head {facts['audit_head']}.",
    ]


def _award_line(award: dict[str, Any], rank: int | None) -> str:
    grant = f", {award['amount']} {award.get('currency', '')}".rstrip() if "amount" in award else ""
    return f"{award['prize']}: {award['title']}{grant} (ranked {rank})"
