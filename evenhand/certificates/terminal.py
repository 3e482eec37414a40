"""What the checking commands share."""

from evenhand.core.tabular.reader import INVISIBLE

KEY_HELP = "the key that you trust: a PEM file from the portal's /verify/keys.pem, or a key's id"


def plain(value: object) -> str:
    """Text from a stranger's file must neither start a line of its own nor steer the terminal."""
    return " ".join(INVISIBLE.sub("", str(value)).split())
