"""Ed25519-signed records, and checking them. Nothing here needs a database."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.translation import gettext as _

from evenhand.core.errors import Refusal
from evenhand.core.hashing import canonical_json, sha256


class Unverified(Refusal):
    """A record or a bundle that is not what it claims to be."""

    code = "unverified"


@dataclass(frozen=True)
class Signed:
    record: str  # JSON. The signature is over these bytes, so they are never respelt.
    signature: str  # Base64, as is the key.
    public_key: str

    @property
    def key_id(self) -> str:
        return key_id(self.public_key)

    def verified(self) -> Any:
        """Return the record if `public_key` signed it. This does not check whose key that is."""
        try:
            key = _public(self.public_key)
            key.verify(b64decode(self.signature, validate=True), self.record.encode())
            return json.loads(self.record)
        except (InvalidSignature, ValueError, RecursionError):
            message = _("The signature does not match: the record was altered or is damaged.")
            raise Unverified(message, code="bad_signature") from None


@dataclass(frozen=True)
class Signer:
    private_key: Ed25519PrivateKey

    @cached_property
    def public_key(self) -> str:
        return encode_key(self.private_key.public_key())

    def sign(self, facts: Mapping[str, object]) -> Signed:
        record = canonical_json(facts)
        signature = b64encode(self.private_key.sign(record.encode())).decode()
        return Signed(record, signature, self.public_key)


def key_id(public_key: str) -> str:
    """Return the key's fingerprint: short enough to print, too long to forge a key for."""
    return sha256(public_key)[:32]


def encode_key(key: Ed25519PublicKey) -> str:
    return b64encode(key.public_bytes_raw()).decode()


def as_pem(public_key: str) -> str:
    pem = _public(public_key).public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    return pem.decode()


def _public(public_key: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(b64decode(public_key, validate=True))
