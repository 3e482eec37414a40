"""Links that can be shown again at any time, and cancelled by raising a row's number."""

from collections.abc import Callable

from django.core import signing

from evenhand.core.routes import absolute_url


def link_builder(route: str) -> Callable[[int, int, str], str]:
    """Return a function that builds a link from a row's key, number and id.

    The key alone would also fit some other row in a new database with the same secret key.
    """
    signer, pattern = _signer(route), absolute_url(route, "TOKEN")
    return lambda pk, number, id: pattern.replace("TOKEN", signer.sign(f"{pk}-{number}-{id}"))


def signed_lookup(route: str, token: str) -> dict[str, str]:
    """Return the filter for the token's row. A forged token's matches none."""
    try:
        pk, number, id = _signer(route).unsign(token).split("-", 2)
    except (signing.BadSignature, ValueError):
        return {"pk": "0"}
    return {"pk": pk, "invitation_number": number, "external_id": id}


def _signer(route: str) -> signing.Signer:
    return signing.Signer(salt=route, sep=".")
