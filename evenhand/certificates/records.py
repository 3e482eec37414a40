"""The formats of signed records. A released one only gains fields that a record can lack."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, NotRequired, TypedDict
from uuid import UUID

from django.conf import settings
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, Field, Strict, ValidationError

from audit.signatures import Signed, Unverified
from evenhand.certificates.models import Certificate, SignedResults
from evenhand.core.times import YEARS
from evenhand.core.typed_json import validate
from events.models import Event

CERTIFICATE, RESULTS = "evenhand.certificate/1", "evenhand.results/1"

RecordData = dict[str, Any]

MAX_TEXT, MAX_COUNT = 300, 10**9
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=1, le=MAX_COUNT)]
FIRST_TIME, LAST_TIME = (datetime(year, 1, 1, tzinfo=UTC) for year in (YEARS.start, YEARS.stop))
Time = Annotated[AwareDatetime, Field(strict=False, ge=FIRST_TIME, lt=LAST_TIME)]


class RecordHeader(TypedDict):
    format: str
    issuer: Text
    signed_at: Time
    event: Text
    event_uid: Annotated[UUID, Strict(False)]


class CertificateRecord(RecordHeader):
    code: Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]{1,20}$")]
    kind: Annotated[Certificate.Kind, Strict(False)]
    name: Text
    held_on: Annotated[date, Strict(False)]
    project: NotRequired[Text]
    team: NotRequired[Text]
    prize: NotRequired[Text]
    shared: NotRequired[bool]
    projects_judged: NotRequired[Count]


class SignedAward(TypedDict):
    prize: Text
    project: Text
    title: Text
    shared: bool
    # Only for a grant from a budget.
    amount: NotRequired[Annotated[str, Field(pattern=r"^[0-9]{1,12}\.[0-9]{2}$")]]
    currency: NotRequired[Text]


class ResultsRecord(RecordHeader):
    round: Text
    version: Count
    published_at: Time
    awards: list[SignedAward]
    inputs_hash: Hash
    result_hash: Hash
    evidence_hash: Hash
    audit_length: Annotated[int, Field(ge=1, le=10**18)]
    audit_head: Hash


RECORD_TYPES = {CERTIFICATE: CertificateRecord, RESULTS: ResultsRecord}


def record_header(format: str, event: Event, now: datetime) -> RecordData:
    """Return the fields that every record begins with."""
    return {
        "format": format,
        "issuer": settings.BASE_URL,
        "signed_at": now.isoformat(timespec="seconds"),
        "event": event.name,
        "event_uid": str(event.uid),
    }


def read_record(signed: Signed, *formats: str) -> RecordData:
    """Return a record after checking its signature and, since anybody can sign, its format."""
    record, formats = signed.verified(), formats or tuple(RECORD_TYPES)
    if not isinstance(record, dict) or record.get("format") not in formats:
        message = _("This record is not in the format %s.") % _(" or ").join(formats)
        raise Unverified(message, code="unknown_format")
    try:
        return dict(validate(record, RECORD_TYPES[record["format"]], extra="ignore"))
    except ValidationError as error:
        names = dict.fromkeys(str(each["loc"][0]) for each in error.errors())
        message = _("The record is malformed in: %s.") % ", ".join(names)
        raise Unverified(message, code="malformed_record") from None


def verified_record(row: Certificate | SignedResults) -> RecordData:
    """Return the row's record, provided that it verifies and is about this very row."""
    if isinstance(row, Certificate):
        facts = read_record(row.signed, CERTIFICATE)
        own = {"event_uid": row.event.uid, "code": row.code, "kind": row.kind, "name": row.name}
    else:
        facts, round = read_record(row.signed, RESULTS), row.publication.round
        own = {
            "event_uid": round.event.uid,
            "round": round.external_id,
            "version": row.publication.number,
        }
    if not own.items() <= facts.items():
        raise Unverified(_("The signed record is about something else."), code="wrong_record")
    return facts
