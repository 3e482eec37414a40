"""Reading of signed records and public keys from files."""

import json
import re
from pathlib import Path
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from django.utils.translation import gettext as _
from pydantic import TypeAdapter, ValidationError

from audit.signatures import Signed, Unverified, encode_key, key_id
from evenhand.core.commands import read_file
from evenhand.core.errors import TooLarge

MAX_RECORD_BYTES = 2**20
PEM = re.compile(rb"-----BEGIN PUBLIC KEY-----[\w\s+/=]+-----END PUBLIC KEY-----")


def read_document(data: bytes, *, limit: int = MAX_RECORD_BYTES) -> dict[str, Any]:
    if data.startswith(b"%PDF-"):
        message = _("A PDF holds no signature. Check it by the code beside its QR code instead.")
        raise Unverified(message, code="not_a_record")
    if len(data) > limit:
        raise TooLarge(_("The file is larger than %d MB.") % (limit // 2**20))
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        message = _("The file is not a JSON object, is cut short, or is nested too deeply.")
        raise Unverified(message, code="not_a_record")
    return document


def parse_signed(document: dict[str, Any]) -> Signed:
    try:
        return TypeAdapter(Signed).validate_python(document)
    except ValidationError as error:
        missing = ", ".join(str(each["loc"][0]) for each in error.errors())
        message = _("This is not a signed record: it has no %s.") % missing
        raise Unverified(message, code="not_a_record") from None


def read_signed(path: Path) -> Signed:
    return parse_signed(read_document(read_file(path, limit=MAX_RECORD_BYTES)))


def require_key(signed: Signed, trusted: str) -> None:
    """Require a signature by `trusted`: a key's id, or the name of a PEM file of keys."""
    is_id = re.fullmatch(r"[0-9a-f]{32}", trusted)
    if signed.key_id not in ([trusted] if is_id else _key_ids(Path(trusted))):
        message = _("It was signed with the key %s, which is not one that you gave.")
        raise Unverified(message % signed.key_id, code="unknown_key")


def _key_ids(path: Path) -> list[str]:
    try:
        keys = list(map(load_pem_public_key, PEM.findall(read_file(path, limit=MAX_RECORD_BYTES))))
    except (ValueError, UnsupportedAlgorithm):
        keys = []
    if ids := [key_id(encode_key(key)) for key in keys if isinstance(key, Ed25519PublicKey)]:
        return ids
    raise Unverified(_("%s holds no Ed25519 public key in PEM form.") % path, code="not_a_key")
