"""Verification of an auditor's bundle. It makes no query, so it runs without a database."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from audit.signatures import Signed, Unverified
from evenhand.certificates.evidence import Evidence, evidence_hash
from evenhand.certificates.files import parse_signed, read_document, require_key
from evenhand.certificates.records import RESULTS, RecordData, read_record
from evenhand.core.errors import TooLarge
from judging.engine import ENGINE_VERSION
from judging.inputs import analyse, judgments
from judging.services.rubrics import MAX_CRITERIA

MAX_BYTES = 20 * 2**20
MAX_COUNTS = {
    "projects": 20_000,
    "criteria": MAX_CRITERIA,
    "reviews": 250_000,
    "comparisons": 250_000,
}
MAX_CONTAINERS = 600_000  # Millions of empty lists fit the size, and take seconds to parse.
# Scores differ by rounding alone. Odds come from random draws, which follow the judges' order.
TOLERANCES = {"rank": 0, "reviews": 0, "score": 1e-6, "p_top": 0.1}


@dataclass(frozen=True)
class VerifiedBundle:
    signed: Signed
    facts: RecordData
    standings: list[dict[str, Any]]  # As recomputed, with titles.
    judgments: int
    largest_difference: float  # In any score.


def verify_bundle(data: bytes, *, key: str | None = None) -> VerifiedBundle:
    """Verify a bundle and recompute its ranking. A bad file never reaches the engine."""
    if data.count(b"[") + data.count(b"{") > MAX_CONTAINERS:
        raise TooLarge(_("The bundle holds more lists and objects than any ranking has."))
    document = read_document(data, limit=MAX_BYTES)
    signed = parse_signed(document)
    facts = read_record(signed, RESULTS)
    if key:
        require_key(signed, key)
    if "evidence" not in document:
        message = _("This is the signed record alone. Ask the organizers for the auditor's bundle.")
        raise Unverified(message, code="not_a_bundle")
    try:
        if evidence_hash(document["evidence"]) != facts["evidence_hash"]:
            message = _("The scores or standings in the bundle are not the ones that were signed.")
            raise Unverified(message, code="evidence_altered")
        return _recompute(signed, facts, document["evidence"])
    # Anybody can sign nonsense with a key of their own.
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        message = _("The bundle is malformed (%.200r).") % (error,)
        raise Unverified(message, code="malformed_bundle") from None


def _recompute(signed: Signed, facts: RecordData, evidence: Evidence) -> VerifiedBundle:
    inputs, published = evidence["inputs"], evidence["standings"]
    for name, limit in MAX_COUNTS.items():
        if len(inputs.get(name, ())) > limit:
            raise TooLarge(_("The bundle holds more than %d %s.") % (limit, name))
    titles = {project["id"]: project["title"] for project in inputs["projects"]}
    rows: list[Any] = analyse(inputs)["projects"]
    if fault := _ranking_mismatch(published, rows):
        if (made_by := inputs["engine_version"]) != ENGINE_VERSION:
            hint = _("It was ranked by engine %.20r and this is %r: check with that release.")
            fault += " " + hint % (made_by, ENGINE_VERSION)
        raise Unverified(fault, code="ranking_differs")
    gaps = [
        abs(was["score"] - now["score"])
        for was, now in zip(published, rows, strict=True)
        if now["score"] is not None
    ]
    standings = [{**row, "title": str(titles[row["id"]])} for row in rows]
    return VerifiedBundle(signed, facts, standings, judgments(inputs), max(gaps, default=0))


def _ranking_mismatch(published: list[Any], recomputed: list[Any]) -> str:
    if [row["id"] for row in published] != [row["id"] for row in recomputed]:
        return _("The scores give another order than the one that was published.")
    for was, now in zip(published, recomputed, strict=True):
        for column, tolerance in TOLERANCES.items():
            old, new = was[column], now[column]
            if old != new and (None in (old, new) or abs(old - new) > tolerance):
                message = _("Project %.70r was published with %s %r, but the scores give %r.")
                return message % (was["id"], column, old, new)
    return ""
