"""The signed request by which `doctor` learns how requests arrive at the portal."""

from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.core import signing
from django.http import HttpRequest

HEADER = "Evenhand-Doctor"


@dataclass(frozen=True)
class ProbeResult:
    host: str
    secure: bool
    forwarded: int
    # The running server's own settings, which need not be those of the doctor's shell.
    url: str
    proxy_count: int

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        forwarded = request.headers.get("X-Forwarded-For", "")
        return cls(
            host=request.get_host(),
            secure=request.is_secure(),
            forwarded=len(forwarded.split(",")) if forwarded else 0,
            url=settings.BASE_URL,
            proxy_count=settings.PROXY_COUNT,
        )


def probe_headers() -> dict[str, str]:
    return {HEADER: signing.dumps(None, salt=HEADER)}


def is_probe(request: HttpRequest) -> bool:
    try:
        signing.loads(request.headers.get(HEADER, ""), salt=HEADER, max_age=300)
    except signing.BadSignature:
        return False
    return True
