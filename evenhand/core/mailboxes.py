"""Which addresses reach the same person, and which merely look alike."""

import re
from contextlib import suppress
from functools import lru_cache

GMAIL = {"gmail.com", "googlemail.com"}


def mailbox(address: str) -> str:
    """One spelling for each mailbox: without letter case, a +tag or Gmail's dots."""
    name, _at, domain = address.strip().lower().rpartition("@")
    name = re.sub(r'["\\]', "", name).partition("+")[0]
    domain = ascii_domain(domain)
    return f"{name.replace('.', '')}@gmail.com" if domain in GMAIL else f"{name}@{domain}"


@lru_cache(maxsize=1024)
def ascii_domain(domain: str) -> str:
    with suppress(UnicodeError):
        return domain.lower().encode("idna").decode()
    return domain.lower()


def provider(address: str) -> str:
    """Without subdomains, of which a domain's owner can make any number."""
    return ".".join(mailbox(address).rpartition("@")[2].split(".")[-2:])


def family(address: str) -> str:
    """The same for addresses that differ only in digits, punctuation and domain."""
    return re.sub(r"[\W\d_]", "", mailbox(address).rpartition("@")[0])


def is_plain(address: str) -> bool:
    """With quotes, % or !, mail could reach another mailbox than the one that it counts as."""
    return not re.search(r'["%!]', address)


def is_within(address: str, domains: str) -> bool:
    own = "." + mailbox(address).rpartition("@")[2]
    return not domains or any(own.endswith(f".{ascii_domain(each)}") for each in domains.split())
