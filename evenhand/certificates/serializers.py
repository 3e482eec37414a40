"""Serializers of certificates, signed records and signing keys."""

from functools import partial
from typing import Any

from rest_framework import serializers

from evenhand.certificates.files import MAX_RECORD_BYTES
from evenhand.certificates.models import Certificate
from evenhand.certificates.records import MAX_COUNT, MAX_TEXT
from evenhand.certificates.validity import Validity
from evenhand.core.models import max_length
from events.web.api.base import IdField

_text = partial(serializers.CharField, max_length=MAX_TEXT, allow_blank=True)


class CertificateSerializer(serializers.Serializer[Certificate]):
    id = IdField()
    kind = serializers.ChoiceField(Certificate.Kind.choices)
    name = serializers.CharField()
    person = IdField("person")
    project = IdField("project")
    prize = IdField("prize")
    status = serializers.ChoiceField(Validity.choices, source="validity")
    reason = serializers.CharField(help_text="Why it was revoked.")
    code = serializers.CharField(help_text="Whoever has this can read the certificate.")
    url = serializers.URLField()
    issued_at = serializers.DateTimeField()


class IssuanceSerializer(serializers.Serializer[Any]):
    send_mail = serializers.BooleanField(default=False, help_text="Mail each new one's link.")
    total = serializers.IntegerField(read_only=True, help_text="Projects and judges to go through.")
    done = serializers.IntegerField(read_only=True)
    issued = serializers.IntegerField(read_only=True)
    ended = serializers.IntegerField(read_only=True)
    nameless = serializers.IntegerField(read_only=True, help_text="People left out for no name.")
    finished_at = serializers.DateTimeField(read_only=True, allow_null=True)


class RevocationSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(
        max_length=max_length(Certificate, "reason"), help_text="For its holder, not the public."
    )


class SignedSerializer(serializers.Serializer[Any]):
    record = serializers.CharField(
        max_length=MAX_RECORD_BYTES, trim_whitespace=False, help_text="The signed bytes: JSON."
    )
    signature = serializers.CharField(max_length=88, help_text="Ed25519, in Base64.")
    public_key = serializers.CharField(max_length=44, help_text="32 bytes, in Base64.")


class VerdictSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Validity.choices, source="validity")
    signed_here = serializers.BooleanField()
    key_id = serializers.CharField(source="signed.key_id")
    fault = serializers.CharField(help_text="With `rewritten`, what has changed.")


class CertificateRecordSerializer(serializers.Serializer[Any]):
    format = serializers.CharField()
    issuer = _text(help_text="The address that the signing installation had.")
    signed_at = serializers.DateTimeField()
    event = _text()
    event_uid = serializers.UUIDField()
    code = serializers.SlugField(max_length=max_length(Certificate, "code"))
    kind = serializers.ChoiceField(Certificate.Kind.choices)
    name = _text()
    held_on = serializers.DateField(help_text="The day on which submissions closed.")
    project = _text(required=False, help_text="Absent when the entry is hidden from the caller.")
    team = _text(required=False, help_text="Absent when it is made out to the team itself.")
    prize = _text(required=False)
    shared = serializers.BooleanField(required=False)
    projects_judged = serializers.IntegerField(min_value=1, max_value=MAX_COUNT, required=False)


class CertificateVerdictSerializer(VerdictSerializer):
    certificate = CertificateRecordSerializer(source="facts")


class SigningKeySerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    public_key = serializers.CharField()
    created_at = serializers.DateTimeField()
    retired_at = serializers.DateTimeField(allow_null=True)


class EvidenceRowSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    rank = serializers.IntegerField(allow_null=True)
    reviews = serializers.IntegerField()
    score = serializers.FloatField(allow_null=True)
    p_top = serializers.FloatField(allow_null=True)


class EvidenceSerializer(serializers.Serializer[Any]):
    inputs = serializers.JSONField(help_text="As the ranking stored them, but for the judges' ids.")
    standings = EvidenceRowSerializer(many=True)


class BundleSerializer(SignedSerializer):
    evidence = EvidenceSerializer()
