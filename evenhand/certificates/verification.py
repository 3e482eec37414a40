"""Verification of a certificate's code, or of a signed record, against this installation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import F, QuerySet
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from audit.actions import Audience
from audit.keys import own_public_keys
from audit.signatures import Signed, Unverified
from evenhand.certificates.models import Certificate, SignedResults
from evenhand.certificates.records import (
    CERTIFICATE,
    RESULTS,
    RecordData,
    read_record,
    verified_record,
)
from evenhand.certificates.results import find_mismatch
from evenhand.certificates.validity import Validity, ValidityChecker, with_entry_status
from evenhand.core.errors import Hidden
from evenhand.core.hashing import sha256
from evenhand.core.prepared import first, prepared
from evenhand.results.models import Publication
from events.access import Access, Permission, Viewer, access_to
from events.cache import until_next_write
from events.models import Event
from judging.models import Round
from submissions.selectors.projects import is_member_or_organizer


@dataclass(frozen=True)
class Verification:
    validity: Validity
    signed: Signed
    facts: RecordData
    signed_here: bool
    access: Access | None = None
    certificate: Certificate | None = None
    round: Round | None = None  # Of signed results, which hold only its id.
    fault: str = ""
    # `facts` then leaves the entry out. The signed record cannot, so it must not be given.
    hides_entry: bool = False


def parse_code(typed: str) -> str:
    """Return the code in a link or as printed, in any case and with or without dashes."""
    last = typed.strip().partition("?")[0].rstrip("/").rpartition("/")[2]
    return re.sub(r"[^a-z0-9]", "", last.lower())


def verify_code(viewer: Viewer, code: str) -> Verification:
    """Verify the certificate with this code, if the viewer may see its event."""
    if verdict := _verify_stored(viewer, code):
        return verdict
    message = _("No certificate here has this code. Check it, letter by letter.")
    raise Hidden(message, code="no_such_certificate")


def signed_certificate(viewer: Viewer, code: str) -> Signed:
    verdict = verify_code(viewer, code)
    if verdict.hides_entry:
        message = _("The signed record names an entry that is not public. Ask its team for a copy.")
        raise Hidden(message, code="entries_hidden")
    return verdict.signed


def verify(viewer: Viewer, signed: Signed) -> Verification:
    facts = read_record(signed)
    if facts["format"] == CERTIFICATE:
        if (verdict := _verify_stored(viewer, facts["code"])) and verdict.signed == signed:
            return verdict
    elif verdict := _verify_results(viewer, signed, facts):
        return verdict
    if signed.public_key in own_public_keys():
        return Verification(Validity.NOT_ON_RECORD, signed, facts, signed_here=True)
    return Verification(Validity.UNKNOWN_KEY, signed, facts, signed_here=False)


def check_results(access: Access, publication: Publication, signed: Signed) -> Verification:
    facts = verified_record(SignedResults(publication=publication, **vars(signed)))
    # It hashes the whole ranking, which is too much to do for every visitor.
    language = get_language()
    fault = until_next_write(
        access.event,
        f"departure-{sha256(signed.record)}-{language}",
        lambda: override(language)(find_mismatch)(facts, publication),
        Audience.PUBLIC,
    )
    signed_here = signed.public_key in own_public_keys()
    if fault:
        validity = Validity.REWRITTEN
    elif publication.round.publications.filter(number__gt=publication.number).exists():
        validity = Validity.REPLACED
    elif not signed_here:
        validity = Validity.SIGNED_ELSEWHERE
    else:
        validity = Validity.VALID if publication.round.published_at else Validity.UNDER_REVIEW
    return Verification(
        validity, signed, facts, signed_here, access, round=publication.round, fault=fault
    )


def signature_faults(events: QuerySet[Event], kept: Sequence[Signed]) -> Iterator[str]:
    """Yield each way in which stored signatures, or copies kept elsewhere, no longer hold."""
    stored = SignedResults.objects.filter(publication__round__event__in=events)
    for row in stored.select_related("publication__round__event"):
        try:
            fault = find_mismatch(verified_record(row), row.publication)
        except Unverified as refusal:
            fault = str(refusal)
        if fault:
            yield f"{_publication_label(row.publication)}: {fault}"
    for facts in (read_record(signed, RESULTS) for signed in kept):
        if not (publication := _publication(facts)):
            yield _("The signed results of %r are not in this database.") % facts["event"]
        elif fault := find_mismatch(facts, publication):
            yield f"{_publication_label(publication)}: {fault}"


def _publication_label(publication: Publication) -> str:
    round = publication.round
    return f"event {round.event.slug}, round {round.external_id}, version {publication.number}"


def _publication(facts: RecordData) -> Publication | None:
    named = Publication.objects.filter(
        round__event__uid=facts["event_uid"],
        round__external_id=facts["round"],
        number=facts["version"],
    )
    return named.select_related("round__event").first()


def _verify_results(viewer: Viewer, signed: Signed, facts: RecordData) -> Verification | None:
    publication = _publication(facts)
    if not (publication and (access := _view_access(viewer, publication.round.event.slug))):
        return None
    # A copy under our own key counts even if its row has gone: that is what it was kept for.
    stored = SignedResults.objects.filter(publication=publication, **vars(signed))
    if signed.public_key in own_public_keys() or stored.exists():
        return check_results(access, publication, signed)
    return None


def _verify_stored(viewer: Viewer, code: str) -> Verification | None:
    certificate = first(_with_code(code))
    if not (certificate and (access := _view_access(viewer, vars(certificate)["slug"]))):
        return None
    certificate.event, checker = access.event, ValidityChecker(access)
    facts, signed_here = verified_record(certificate), certificate.public_key in checker.own_keys
    validity = checker.of(certificate)
    if hidden := _hides_entry(access, certificate):
        facts = {name: value for name, value in facts.items() if name not in ("project", "team")}
    return Verification(
        validity, certificate.signed, facts, signed_here, access, certificate, hides_entry=hidden
    )


def _hides_entry(access: Access, certificate: Certificate) -> bool:
    """Return whether it names an entry that is not for this viewer. Winners are for everybody."""
    if access.sees_entries or certificate.kind != Certificate.Kind.PARTICIPANT:
        return False
    return not (certificate.project and is_member_or_organizer(access, certificate.project.team))


def _view_access(viewer: Viewer, slug: str) -> Access | None:
    access = access_to(viewer, slug)
    return access if access and Permission.VIEW in access.permissions else None


@prepared
def _with_code(code: str) -> QuerySet[Certificate]:
    return with_entry_status(Certificate.objects.filter(code=code)).annotate(slug=F("event__slug"))
