"""Helpers of the verify_certificate and verify_results commands."""

from evenhand.core.tabular.reader import INVISIBLE

KEY_HELP = "the key that you trust: a PEM file from the portal's /verify/keys.pem, or a key's id"


def printable(value: object) -> str:
    """Return a stranger's text on one line, without the codes that would steer a terminal."""
    return " ".join(INVISIBLE.sub("", str(value)).split())
