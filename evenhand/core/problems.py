"""RFC 9457 problem documents."""

import json
from http import HTTPStatus

from django.http import HttpResponse


def problem(status: int, code: str, detail: str, **extra: object) -> HttpResponse:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
    # A message may quote half a surrogate pair from the request, which strict parsers refuse.
    content = json.dumps(body | extra, ensure_ascii=False).encode(errors="replace")
    response = HttpResponse(content, status=status, content_type="application/problem+json")
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response
