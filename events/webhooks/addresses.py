"""Restricts webhooks to the public internet and the networks that the operator allows."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

GLOBAL_UNICAST = ip_network("2000::/3")
# Python calls some of these global, yet they lead to relays, translators or a cloud's own host.
NOT_PUBLIC = [
    ip_network(network)
    for network in ("168.63.129.16/32", "192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")
]


def is_allowed(address: IPv4Address | IPv6Address) -> bool:
    address = getattr(address, "ipv4_mapped", None) or address
    if any(address in network for network in settings.WEBHOOK_NETWORKS):
        return True
    unicast = not address.is_multicast if address.version == 4 else address in GLOBAL_UNICAST
    return unicast and address.is_global and not any(address in net for net in NOT_PUBLIC)


def allowed_addresses(host: str, port: int) -> list[str]:
    """Return the host's allowed addresses. Connect to these: the name could move meanwhile."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(place[0]) for *_kind, place in found]
    return [address for address in addresses if is_allowed(ip_address(address))]


def validate_destination(url: str) -> None:
    """Validate a URL without asking DNS. Names are checked again at every delivery."""
    try:
        parts = urlsplit(url)
        host, _port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https") or url.split() != [url]:
        raise ValidationError(_("Give a whole address, such as https://example.org/hook."))
    if "@" in parts.netloc:
        raise ValidationError(_("Leave out the name and password: messages are signed instead."))
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return
    if not is_allowed(address):
        raise ValidationError(private_address_message())


def private_address_message() -> str:
    return _("This address is private. The operator can allow it in EVENHAND_WEBHOOK_NETWORKS.")
