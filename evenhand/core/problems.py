"""RFC 9457 problem documents."""

from http import HTTPStatus

from django.http import JsonResponse


def problem(status: int, code: str, detail: str, **extra: object) -> JsonResponse:
    response = JsonResponse(
        {
            "type": "about:blank",
            "title": HTTPStatus(status).phrase,
            "status": status,
            "code": code,
            "detail": detail,
            **extra,
        },
        status=status,
        content_type="application/problem+json",
    )
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response
