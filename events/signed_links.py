"""Links that can be shown again at any time, and cancelled by raising a row's number."""

from collections.abc import Callable

from django.conf import settings
from django.core import signing
from django.urls import reverse


def link_maker(route: str) -> Callable[[int, int], str]:
    """A function from a row's key and number to its link."""
    signer, pattern = _signer(route), settings.BASE_URL + reverse(route, args=["TOKEN"])
    return lambda pk, number: pattern.replace("TOKEN", signer.sign(f"{pk}-{number}"))


def signed_lookup(route: str, token: str) -> dict[str, int]:
    """The filter for the token's row. A forged token's matches none."""
    try:
        pk, number = map(int, _signer(route).unsign(token).split("-"))
    except signing.BadSignature:
        pk = number = 0
    return {"pk": pk, "invitation_number": number}


def _signer(route: str) -> signing.Signer:
    return signing.Signer(salt=route, sep=".")
