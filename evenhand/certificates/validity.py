"""The validity of signed records. It is worked out on every request, so no job can be late."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from audit.keys import own_public_keys
from evenhand.certificates.models import Certificate
from evenhand.results.selectors import winners
from events.access import Access
from submissions.models import Status


class Validity(models.TextChoices):
    VALID = "valid", _("Valid")
    SIGNED_ELSEWHERE = "signed_elsewhere", _("Signed elsewhere")
    UNDER_REVIEW = "under_review", _("Under review")
    REVOKED = "revoked", _("Revoked")
    REPLACED = "replaced", _("Replaced")
    LAPSED = "lapsed", _("No longer holds")
    NOT_ON_RECORD = "not_on_record", _("Not on record")
    UNKNOWN_KEY = "unknown_key", _("Not signed here")
    REWRITTEN = "rewritten", _("History was rewritten")


def with_entry_status(certificates: QuerySet[Certificate]) -> QuerySet[Certificate]:
    return certificates.annotate(entry_status=F("project__status"))


class ValidityChecker:
    """A checker of one event's certificates, in the same few queries however many there are."""

    COLUMNS = ("ending", "entry_status", "prize_id", "project_id", "public_key")

    def __init__(self, access: Access) -> None:
        self.access = access

    @cached_property
    def own_keys(self) -> list[str]:
        return own_public_keys()

    @cached_property
    def settled(self) -> dict[tuple[int | None, int | None], bool]:
        return {(win.prize_id, win.project_id): win.is_settled for win in winners(self.access)}

    def of(self, certificate: Any) -> Validity:
        """Return the validity of any row of `with_entry_status` that has the COLUMNS."""
        if certificate.ending:
            return Validity(certificate.ending)
        if certificate.entry_status not in (None, Status.SUBMITTED):
            return Validity.LAPSED
        win = (certificate.prize_id, certificate.project_id)
        if certificate.prize_id and win not in self.settled:
            return Validity.LAPSED
        if certificate.public_key not in self.own_keys:
            return Validity.SIGNED_ELSEWHERE
        if certificate.prize_id and not self.settled[win]:
            return Validity.UNDER_REVIEW
        return Validity.VALID

    def annotate(self, certificates: Iterable[Certificate]) -> list[Certificate]:
        """Return the certificates, each with its `validity` set."""
        marked = list(certificates)
        for certificate in marked:
            vars(certificate)["validity"] = self.of(certificate)
        return marked
