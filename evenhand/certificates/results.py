"""Signing of a publication, and comparison of the database with what was signed."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.keys import current_signer
from audit.models import Entry
from audit.services import Log
from audit.signatures import Signed, Signer
from evenhand.certificates.actions import RESULTS_SIGNED
from evenhand.certificates.evidence import hash_of_run
from evenhand.certificates.models import SignedResults
from evenhand.certificates.records import RESULTS, RecordData, record_header
from evenhand.core.errors import Conflict
from evenhand.core.hashing import sha256
from evenhand.results.actions import PUBLISHED
from evenhand.results.models import Publication
from evenhand.results.selectors import stored_results
from events.access import Access, Permission
from judging.models import RankingRun
from judging.selectors.runs import require_unaltered


def record_signature(log: Log, publication: Publication, signer: Signer) -> Signed:
    """Sign a publication. It runs in the publishing transaction, after the audit entry."""
    run, round = publication.run, publication.round
    facts = {
        **record_header(RESULTS, round.event, timezone.now()),
        "round": round.external_id,
        "version": publication.number,
        "published_at": publication.published_at.isoformat(timespec="seconds"),
        "awards": _awards(publication),
        "inputs_hash": run.inputs_hash,
        "result_hash": run.result_hash,
        "evidence_hash": hash_of_run(run),
        "audit_length": log.chain.length,
        "audit_head": log.chain.head,
    }
    return SignedResults.objects.create(publication=publication, **vars(signer.sign(facts))).signed


def sign_publication(access: Access, *, round_id: str, version: int) -> Signed:
    """Sign results that were published without a signature. The record gives both times."""
    access.require_writable(Permission.MANAGE)
    signer = current_signer()
    with access.writing(Permission.MANAGE) as log:
        publication = stored_results(access).pick(round_id, str(version))
        if stored := SignedResults.objects.filter(publication=publication).first():
            return stored.signed
        run = publication.run
        require_unaltered(run)
        logged = log.chain.entries.filter(
            action=PUBLISHED.code,
            data__round=round_id,
            data__version=version,
            data__inputs=run.inputs_hash,
            data__result=run.result_hash,
        )
        if not logged.exists():
            message = _("These are not the results that the audit log says were published.")
            raise Conflict(message, code="run_altered")
        log.record(RESULTS_SIGNED, round=round_id, version=version)
        return record_signature(log, publication, signer)


def find_mismatch(facts: RecordData, publication: Publication) -> str:
    """Return how the database now differs from the signed record, or an empty string."""
    chain, number = publication.round.event.chain, int(facts["audit_length"])
    if not Entry.objects.filter(chain=chain, number=number, hash=facts["audit_head"]).exists():
        return _("The audit log up to row %d is not the one that was signed.") % number
    stored = RankingRun.objects.values_list("inputs", "result").get(pk=publication.run_id)
    if list(map(sha256, stored)) != [facts["inputs_hash"], facts["result_hash"]]:
        return _("The stored scores or ranking are not the ones that were signed.")
    if _awards(publication) != facts["awards"]:
        return _("The stored awards are not the ones that were signed.")
    return ""


def _awards(publication: Publication) -> list[dict[str, Any]]:
    awards = publication.awards.exclude(project=None).order_by("pk")
    columns = "prize_name project__external_id title shared amount currency"
    return [
        {"prize": prize, "project": project, "title": title, "shared": shared}
        | ({} if amount is None else {"amount": f"{amount:.2f}", "currency": currency})
        for prize, project, title, shared, amount, currency in awards.values_list(*columns.split())
    ]
