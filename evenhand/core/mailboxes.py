"""Normalizes mail addresses, to tell which reach the same person and which look alike."""

import re
from contextlib import suppress
from functools import lru_cache

GMAIL = {"gmail.com", "googlemail.com"}
# Under a country's domain, these are registries, as in "ac.uk", and nobody's own.
REGISTRY = re.compile(r"(ac|co|com|edu|go|gob|gov|ne|net|or|org|sch)\.[a-z]{2}")


def mailbox(address: str) -> str:
    """Return the address without letter case, a +tag or Gmail's dots."""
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
    """Return the address's domain without subdomains, of which its owner can make any number."""
    return ".".join(mailbox(address).rpartition("@")[2].split(".")[-2:])


def domains(address: str) -> list[str]:
    """Return the address's domain, and each one above it up to its organization's."""
    labels = ascii_domain(address.rpartition("@")[2]).split(".")
    above = (".".join(labels[start:]) for start in range(len(labels) - 1))
    return [domain for domain in above if not REGISTRY.fullmatch(domain)]


def family(address: str) -> str:
    """Return a key shared by addresses that differ only in digits, punctuation and domain."""
    return re.sub(r"[\W\d_]", "", mailbox(address).rpartition("@")[0])


def is_plain(address: str) -> bool:
    """Return whether the address is free of quotes, % and !, which could redirect its mail."""
    return not re.search(r'["%!]', address)


def is_within(address: str, domains: str) -> bool:
    own = "." + mailbox(address).rpartition("@")[2]
    return not domains or any(own.endswith(f".{ascii_domain(each)}") for each in domains.split())
