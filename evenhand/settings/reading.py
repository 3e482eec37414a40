"""Reads variables. A refusal names the variable and never quotes it: it may hold a password."""

import os
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.core.mail.message import sanitize_address
from environ import Env

T = TypeVar("T")
ENCODED = ", with the user and password percent-encoded"
MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def read(name: str, parse: Callable[[str], T], *, like: str) -> T | None:
    """Parse a variable, or return None if it is unset or, as Compose may leave it, empty."""
    if not (text := os.environ.get(name)):
        return None
    try:
        return parse(text)
    except ValueError:
        raise ImproperlyConfigured(f"{name} should look like {like}") from None


def required(name: str) -> str:
    if not (text := os.environ.get(name)):
        raise ImproperlyConfigured(f"Set the {name} environment variable.")
    return text


def origin(text: str) -> str:
    url = urlsplit(text.rstrip("/"))
    _require(url.scheme in ("http", "https") and url.hostname and url.port != 0)
    _require(not (url.username or url.path or url.query or url.fragment))
    return f"{url.scheme}://{url.netloc.lower()}"


def issuer(text: str) -> str:
    """Parse an OpenID provider's address. Its answers are trusted because they come over TLS."""
    url = urlsplit(text)
    is_local = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")
    _require(is_local or (url.scheme == "https" and url.hostname))
    return text.rstrip("/")


def providers() -> dict[str, dict[str, str]]:
    """Return the providers to sign in with, by id. One that is only half set is refused."""
    names = {"oidc": os.environ.get("EVENHAND_OIDC_NAME") or "single sign-on"}
    found = {}
    for key, name in (names | {"github": "GitHub", "google": "Google"}).items():
        parts = ["client_id", "client_secret", *(["url"] if key == "oidc" else [])]
        variables = {part: f"EVENHAND_{key}_{part}".upper() for part in parts}
        if any(map(os.environ.get, variables.values())):
            found[key] = {"name": name} | {part: required(variables[part]) for part in parts}
    if url := read("EVENHAND_OIDC_URL", issuer, like="https://login.example.org/realms/staff"):
        found["oidc"]["url"] = url
    return found


def switch(text: str) -> bool:
    _require(text.lower() in ("true", "false"))
    return text.lower() == "true"


def count(text: str) -> int:
    _require(int(text) >= 0)
    return int(text)


def positive(text: str) -> int:
    _require(int(text) > 0)
    return int(text)


def networks(text: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(network.strip()) for network in text.split(",") if network]


def database(text: str) -> dict[str, Any]:
    engine = Env.DB_SCHEMES.get(text.partition("://")[0])
    _require(engine in ("django.db.backends.postgresql", "django.db.backends.sqlite3"))
    config: dict[str, Any] = Env.db_url_config(text)
    _require(config["NAME"] not in ("", ":memory:") and "@" not in config["NAME"])
    return config


def mail_server(text: str) -> dict[str, Any]:
    url = urlsplit(text)
    _require(url.scheme in MAIL_PORTS and url.hostname and "@" not in url.path + url.fragment)
    return {**Env.email_url_config(text), "EMAIL_PORT": url.port or MAIL_PORTS[url.scheme]}


def sender(text: str) -> str:
    _require("@" in sanitize_address(text, "utf-8"))
    return text


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
