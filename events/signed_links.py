"""Links that can be shown again at any time, and cancelled by raising a row's number."""

from collections.abc import Callable

from django.conf import settings
from django.core import signing
from django.urls import reverse


def link_maker(route: str) -> Callable[[int, int, str], str]:
    """A function from a row's key, number and id to its link.

    The key alone would also fit some other row in a new database with the same secret key.
    """
    signer, pattern = _signer(route), settings.BASE_URL + reverse(route, args=["TOKEN"])
    return lambda pk, number, id: pattern.replace("TOKEN", signer.sign(f"{pk}-{number}-{id}"))


def signed_lookup(route: str, token: str) -> dict[str, str]:
    """The filter for the token's row. A forged token's matches none, and 0.1.0's has no id."""
    try:
        parts = _signer(route).unsign(token).split("-", 2)
    except signing.BadSignature:
        parts = ["0"]
    return dict(zip(["pk", "invitation_number", "external_id"], parts, strict=False))


def _signer(route: str) -> signing.Signer:
    return signing.Signer(salt=route, sep=".")
