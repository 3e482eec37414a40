"""The doctor's check of the portal's own address, through whatever stands in front of it."""

from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from pydantic import TypeAdapter, ValidationError

from evenhand.ops.findings import Finding, fault, note, ok
from evenhand.ops.probe import ProbeResult, probe_headers

LOOPBACK = {"localhost", "127.0.0.1", "::1"}


def check_address() -> Iterator[Finding]:
    if not settings.GIVEN_URL:
        yield note("EVENHAND_URL is not set, so hosts, HTTPS and proxies were not checked.")
        return
    url = settings.BASE_URL
    try:
        status, body = _send_probe()
    except (OSError, HTTPException) as error:
        yield fault(f"{url} does not answer: {error}. Check EVENHAND_URL, `serve` and the proxy.")
        return
    if status == 400:
        yield fault(
            f"The portal at {url} refuses the host name that reaches it. Start `serve` with this "
            "EVENHAND_URL, and have any proxy pass the Host header on."
        )
    elif body == b"ok\n":
        yield fault(
            f"The portal at {url} has another secret key than this command. All instances and "
            "commands need the same EVENHAND_SECRET_KEY or data directory."
        )
    else:
        try:
            seen = TypeAdapter(ProbeResult).validate_json(body)
        except ValidationError:
            yield fault(f"{url} answers with {status}, and not as a running portal does.")
        else:
            yield from (_host(seen), _https(seen), _proxies(seen))


def _send_probe() -> tuple[int, bytes]:
    connect = HTTPSConnection if settings.HTTPS else HTTPConnection
    with closing(connect(urlsplit(settings.BASE_URL).netloc, timeout=10)) as connection:
        connection.request("GET", reverse("healthz"), headers=probe_headers())
        response = connection.getresponse()
        return response.status, response.read(2000)


def _host(seen: ProbeResult) -> Finding:
    if seen.url != settings.BASE_URL:
        return fault(f"The running portal puts {seen.url} into links. Give it this EVENHAND_URL.")
    if urlsplit(f"//{seen.host}").hostname != urlsplit(seen.url).hostname:
        return fault(
            f"The proxy changes the Host header to {seen.host}. Have it pass the header on."
        )
    return ok(f"The portal answers at {seen.url}.")


def _https(seen: ProbeResult) -> Finding:
    if settings.HTTPS and seen.secure:
        return ok("HTTPS is on, with a valid certificate.")
    if settings.HTTPS:
        return fault(
            "The portal takes HTTPS requests for plain ones. Set EVENHAND_PROXY_COUNT, and have "
            "the proxy send X-Forwarded-Proto."
        )
    if urlsplit(seen.url).hostname in LOOPBACK:
        return ok("The address is this machine's own, and needs no HTTPS.")
    return note("Without HTTPS, others on the network can read passwords and sessions.")


def _proxies(seen: ProbeResult) -> Finding:
    if seen.forwarded == seen.proxy_count:
        return ok(f"EVENHAND_PROXY_COUNT is {seen.proxy_count}, as it should be.")
    harm = (
        "all visitors share one address's rate limits"
        if seen.forwarded > seen.proxy_count
        else "visitors can claim any address"
    )
    return fault(
        f"EVENHAND_PROXY_COUNT is {seen.proxy_count}, but proxies add {seen.forwarded} to "
        f"X-Forwarded-For, so {harm}. Set it to {seen.forwarded}."
    )
