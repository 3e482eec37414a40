"""What signed records say. A format never changes once it is released: a change is a new one."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework import serializers

from audit.signatures import Signed, Unverified
from evenhand.certificates.models import Certificate, SignedResults
from events.models import Event

CERTIFICATE, RESULTS = "evenhand.certificate/1", "evenhand.results/1"

Facts = dict[str, Any]


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=300, allow_blank=True, trim_whitespace=False, **options)


def _hash() -> serializers.RegexField:
    return serializers.RegexField(r"^[0-9a-f]{64}\Z")


class Record(serializers.Serializer[Any]):
    format = serializers.CharField()
    issuer = _text(help_text="The address that the signing installation had.")
    signed_at = serializers.DateTimeField()
    event = _text()
    event_uid = serializers.UUIDField()


class CertificateRecordSerializer(Record):
    code = serializers.SlugField(max_length=20)
    kind = serializers.ChoiceField(Certificate.Kind.choices)
    name = _text()
    held_on = serializers.DateField(help_text="The day on which submissions closed.")
    project = _text(required=False)
    team = _text(required=False, help_text="Absent when it is made out to the team itself.")
    prize = _text(required=False)
    shared = serializers.BooleanField(required=False)
    projects_judged = serializers.IntegerField(min_value=1, max_value=10**9, required=False)


class SignedAward(serializers.Serializer[Any]):
    prize = _text()
    project = _text()
    title = _text()
    shared = serializers.BooleanField()


class ResultsRecord(Record):
    round = _text()
    version = serializers.IntegerField(min_value=1, max_value=10**9)
    published_at = serializers.DateTimeField()
    awards = SignedAward(many=True)
    inputs_hash = _hash()
    result_hash = _hash()
    evidence_hash = _hash()
    audit_length = serializers.IntegerField(min_value=1, max_value=10**18)
    audit_head = _hash()


SHAPES = {CERTIFICATE: CertificateRecordSerializer(), RESULTS: ResultsRecord()}


def heading(format: str, event: Event, now: datetime) -> Facts:
    """What every record begins with."""
    return {
        "format": format,
        "issuer": settings.BASE_URL,
        "signed_at": now.isoformat(timespec="seconds"),
        "event": event.name,
        "event_uid": str(event.uid),
    }


def read_record(signed: Signed, *formats: str) -> Facts:
    """Anybody can sign anything with a key of their own, so the shape is checked as well."""
    record, formats = signed.verified(), formats or tuple(SHAPES)
    if not isinstance(record, dict) or record.get("format") not in formats:
        message = _("This record is not in the format %s.") % _(" or ").join(formats)
        raise Unverified(message, code="unknown_format")
    try:
        return dict(SHAPES[record["format"]].run_validation(record))
    except serializers.ValidationError as error:
        message = _("The record is malformed in: %s.") % ", ".join(error.detail)  # type: ignore[arg-type]
        raise Unverified(message, code="malformed_record") from None


def require_sound(row: Certificate | SignedResults) -> Facts:
    """The row's record, provided that it verifies and is about this very row."""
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
