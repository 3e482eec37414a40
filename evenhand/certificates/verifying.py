"""What this installation says of a certificate's code, or of a signed record shown to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from audit.actions import Audience
from audit.keys import own_public_keys
from audit.signatures import Signed, Unverified
from evenhand.certificates.models import Certificate, SignedResults
from evenhand.certificates.records import CERTIFICATE, RESULTS, Facts, read_record, require_sound
from evenhand.certificates.results import departure
from evenhand.certificates.validity import Validity, ValidityChecker, with_entry_status
from evenhand.core.errors import Hidden
from evenhand.core.hashing import sha256
from evenhand.core.prepared import first, prepared
from evenhand.results.models import Publication
from events.access import Access, Permission, Viewer, access_to
from events.cache import until_next_write
from events.models import Event


@dataclass(frozen=True)
class Verification:
    standing: Validity
    signed: Signed
    facts: Facts
    signed_here: bool
    access: Access | None = None
    certificate: Certificate | None = None
    fault: str = ""


def code_in(typed: str) -> str:
    """From a link, or from a code as it is printed, in any case and with or without dashes."""
    last = typed.strip().partition("?")[0].rstrip("/").rpartition("/")[2]
    return re.sub(r"[^a-z0-9]", "", last.lower())


def look_up(viewer: Viewer, code: str) -> Verification:
    """A certificate is as visible as its event, to those who have its code."""
    if verdict := _on_record(viewer, code):
        return verdict
    message = _("No certificate here has this code. Check it, letter by letter.")
    raise Hidden(message, code="no_such_certificate")


def verify(viewer: Viewer, signed: Signed) -> Verification:
    facts = read_record(signed)
    if facts["format"] == CERTIFICATE:
        if (verdict := _on_record(viewer, facts["code"])) and verdict.signed == signed:
            return verdict
    elif verdict := _verify_results(viewer, signed, facts):
        return verdict
    if signed.public_key in own_public_keys():
        return Verification(Validity.NOT_ON_RECORD, signed, facts, signed_here=True)
    return Verification(Validity.UNKNOWN_KEY, signed, facts, signed_here=False)


def check_results(access: Access, publication: Publication, signed: Signed) -> Verification:
    facts = require_sound(SignedResults(publication=publication, **vars(signed)))
    # It hashes the whole ranking, which is too much to do for every visitor.
    fault = until_next_write(
        access.event,
        f"departure-{sha256(signed.record)}",
        lambda: departure(facts, publication),
        Audience.PUBLIC,
    )
    signed_here = signed.public_key in own_public_keys()
    if fault:
        standing = Validity.REWRITTEN
    elif publication.round.publications.filter(number__gt=publication.number).exists():
        standing = Validity.REPLACED
    elif not signed_here:
        standing = Validity.SIGNED_ELSEWHERE
    else:
        standing = Validity.VALID if publication.round.published_at else Validity.UNDER_REVIEW
    return Verification(standing, signed, facts, signed_here, access, fault=fault)


def signature_faults(events: QuerySet[Event], kept: Sequence[Signed]) -> Iterator[str]:
    """For the operator: where the stored signatures, or copies kept elsewhere, no longer hold."""
    stored = SignedResults.objects.filter(publication__round__event__in=events)
    for row in stored.select_related("publication__round__event"):
        try:
            fault = departure(require_sound(row), row.publication)
        except Unverified as unsound:
            fault = str(unsound)
        if fault:
            yield f"{_named(row.publication)}: {fault}"
    for facts in (read_record(signed, RESULTS) for signed in kept):
        if not (publication := _publication(facts)):
            yield _("The signed results of %r are not in this database.") % facts["event"]
        elif fault := departure(facts, publication):
            yield f"{_named(publication)}: {fault}"


def _named(publication: Publication) -> str:
    round = publication.round
    return f"event {round.event.slug}, round {round.external_id}, version {publication.number}"


def _publication(facts: Facts) -> Publication | None:
    named = Publication.objects.filter(
        round__event__uid=facts["event_uid"],
        round__external_id=facts["round"],
        number=facts["version"],
    )
    return named.select_related("round__event").first()


def _verify_results(viewer: Viewer, signed: Signed, facts: Facts) -> Verification | None:
    publication = _publication(facts)
    if not (publication and (access := _visible(viewer, publication.round.event.slug))):
        return None
    # A copy under our own key counts even if its row has gone: that is what it was kept for.
    stored = SignedResults.objects.filter(publication=publication, **vars(signed))
    if signed.public_key in own_public_keys() or stored.exists():
        return check_results(access, publication, signed)
    return None


def _on_record(viewer: Viewer, code: str) -> Verification | None:
    certificate = first(_with_code(code))
    if not (certificate and (access := _visible(viewer, vars(certificate)["slug"]))):
        return None
    certificate.event, standings = access.event, ValidityChecker(access)
    facts, signed_here = require_sound(certificate), certificate.public_key in standings.own_keys
    standing = standings.of(certificate)
    return Verification(standing, certificate.signed, facts, signed_here, access, certificate)


def _visible(viewer: Viewer, slug: str) -> Access | None:
    access = access_to(viewer, slug)
    return access if access and Permission.VIEW in access.permissions else None


@prepared
def _with_code(code: str) -> QuerySet[Certificate]:
    return with_entry_status(Certificate.objects.filter(code=code)).annotate(slug=F("event__slug"))
