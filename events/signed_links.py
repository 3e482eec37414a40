"""Links that can be shown again at any time, and cancelled by raising a row's number."""

from django.conf import settings
from django.core import signing
from django.urls import reverse


def signed_url(route: str, pk: int, number: int) -> str:
    return settings.BASE_URL + reverse(route, args=[_signer(route).sign_object([pk, number])])


def signed_lookup(route: str, token: str) -> dict[str, int]:
    """The filter for the token's row. A forged token's matches none."""
    try:
        pk, number = _signer(route).unsign_object(token)
    except signing.BadSignature:
        pk = number = 0
    return {"pk": pk, "invitation_number": number}


def _signer(route: str) -> signing.Signer:
    return signing.Signer(salt=route, sep=".")
