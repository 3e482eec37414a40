from typing import Any

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _

from audit.signatures import Signed
from evenhand.certificates.evidence import evidence_of
from evenhand.certificates.models import Certificate, Issuance, SignedResults
from evenhand.certificates.validity import ValidityChecker, with_entry_status
from evenhand.core.errors import Conflict, NotFound
from evenhand.core.tabular.writer import ROWS_PER_CHUNK, csv_response
from evenhand.results.models import Publication
from evenhand.results.selectors import winners
from events.access import Access, Permission
from events.models import Person
from submissions.models import Project


def certificates(access: Access) -> QuerySet[Certificate]:
    access.require(Permission.MANAGE)
    return _for_lists(access.event.certificates.all())


def certificate(access: Access, certificate_id: str) -> Certificate:
    for found in ValidityChecker(access).annotate(
        certificates(access).filter(external_id=certificate_id)
    ):
        return found
    raise NotFound


def own_certificates(access: Access) -> list[Certificate]:
    """Return the viewer's certificates, and those made out to their team."""
    person = access.member(Permission.JUDGE if access.judges else Permission.ENTER)
    projects = Project.objects.filter(team__members=person)
    near = _for_lists(Certificate.objects.filter(Q(person=person) | Q(project__in=list(projects))))
    return ValidityChecker(access).annotate(
        each for each in near if each.person_id in (None, person.pk)
    )


def issuance(access: Access) -> Issuance | None:
    access.require(Permission.MANAGE)
    return Issuance.objects.filter(event=access.event).first()


def uncertified_prizes(access: Access) -> list[str]:
    """Return the names of the prizes with a winner who has no certificate."""
    wins = winners(access)
    held = certificates(access).filter(
        prize__in={win.prize_id for win in wins}, ending__in=["", Certificate.Ending.REVOKED]
    )
    covered = set(held.order_by().values_list("prize", "project"))
    return sorted({w.prize_name for w in wins if (w.prize_id, w.project_id) not in covered})


def personal_data(place: Person) -> list[dict[str, Any]]:
    """Return a person's certificates for the download of their own data."""
    return [
        {"url": own.url, "ending": own.ending, "reason": own.reason, **vars(own.signed)}
        for own in place.certificates.order_by("pk")
    ]


def certificates_csv(access: Access) -> StreamingHttpResponse:
    """Every certificate with its holder's address and its link, for a mail merge."""
    header = ["id", "name", "email", "kind", "project", "prize", "status", "url"]
    shown = ["external_id", "name", "person__email", "kind", "project__external_id", "prize__name"]
    # Building each row's objects, and reversing its address, would take several times as long.
    every = certificates(access).values_list(*shown, "code", *ValidityChecker.COLUMNS, named=True)
    checker, address = ValidityChecker(access), Certificate(code="CODE").url.rpartition("CODE")[0]
    rows = (
        [*row[: len(shown)], checker.of(row).value, f"{address}{row.code}/"]
        for row in every.iterator(ROWS_PER_CHUNK)
    )
    return csv_response(f"{access.event.slug}-certificates.csv", header, rows)


def signature(publication: Publication) -> Signed:
    for found in SignedResults.objects.filter(publication=publication):
        return found.signed
    message = _("These results were published without a signature. An organizer can add one.")
    raise Conflict(message, code="results_unsigned")


def bundle(access: Access, publication: Publication) -> dict[str, Any]:
    access.require(Permission.MANAGE)
    return {**vars(signature(publication)), "evidence": evidence_of(publication.run)}


def _for_lists(rows: QuerySet[Certificate]) -> QuerySet[Certificate]:
    shown = with_entry_status(rows).select_related("person", "project", "prize").order_by("pk")
    return shown.defer("record", "signature", "project__search_text", "project__search_team")
