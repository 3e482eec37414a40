"""This installation's signing keys.

A private key is never stored. It is derived from SECRET_KEY and a random salt in the database, so
every instance has it, and neither a database dump nor the secret alone can sign.
"""

import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from audit.actions import KEY_MADE
from audit.models import SITE_CHAIN, SigningKey
from audit.services import SYSTEM, Log, open_log
from audit.signatures import Signer, key_id
from evenhand.core.prepared import prepared


def current_signer() -> Signer:
    """Return the signer, making a key at first use or when SECRET_KEY has changed.

    Call it before taking an event's lock: making a key takes the site's, which comes first.
    """
    if signer := _usable():
        return signer
    with open_log(SITE_CHAIN, actor=SYSTEM) as log:
        return _usable() or _replace(log)


def rotate_key(*, actor: str) -> SigningKey:
    """Sign with a new key from now on. What the old ones signed stays valid."""
    with open_log(SITE_CHAIN, actor=actor) as log:
        return SigningKey.objects.get(pk=_replace(log).public_key)


@prepared
def own_public_keys() -> QuerySet[SigningKey, str]:
    """Return this installation's public keys, newest first."""
    return SigningKey.objects.values_list("public_key", flat=True)


def _in_use() -> QuerySet[SigningKey]:
    return SigningKey.objects.filter(retired_at=None)


def _usable() -> Signer | None:
    for key in _in_use():
        if (signer := _derive(key.salt)).public_key == key.public_key:
            return signer
    return None


def _replace(log: Log) -> Signer:
    _in_use().update(retired_at=timezone.now(), salt="")
    salt = secrets.token_hex(32)
    signer = _derive(salt)
    SigningKey.objects.create(public_key=signer.public_key, salt=salt)
    log.record(KEY_MADE, key=key_id(signer.public_key))
    return signer


def _derive(salt: str) -> Signer:
    seed = salted_hmac("evenhand.signing_key", salt, algorithm="sha256").digest()
    return Signer(Ed25519PrivateKey.from_private_bytes(seed))
