"""Safe retries: a write that is sent again with its Idempotency-Key gets the first answer."""

import hashlib
import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from evenhand.core.errors import Refusal
from evenhand.core.transactions import atomic_from_first_write
from events.access import actor_of
from events.models import KeptAnswer

HEADER = "Idempotency-Key"
KEY_PATTERN = r"^[!-~]{1,255}$"
# Nothing but the key tells visitors apart, so theirs must be too long to guess.
MIN_VISITOR_KEY = 32
SALT = "events.api.retries"  # Stored answers were sealed with it.


class KeyReused(Refusal):
    status = 422
    code = "idempotency_key_reused"
    detail = gettext_lazy("This Idempotency-Key was used for another request, or another token.")


class _Answered(Exception):
    """Another request with this key came first. Raising it undoes what this one wrote."""


def run_once(handler: Callable[..., Any], request: Request, **arguments: Any) -> Any:
    """Run the handler and keep its answer in one transaction, or give the answer that was kept."""
    key, fingerprint = _key(request), _fingerprint(request)
    credentials = request.headers.get("Authorization") or request.session.session_key
    cipher = Fernet(urlsafe_b64encode(_derive("seal", key, credentials)))
    digest = _derive("digest", key, actor_of(request.user)).hex()
    kept = KeptAnswer.objects.filter(digest=digest)
    try:
        with atomic_from_first_write():
            _require_unanswered(kept)
            try:
                response = handler(request, **arguments)
            except Exception as error:
                # A simultaneous repeat has waited for the lock, and may be refused as a double.
                _require_unanswered(kept)
                # Answered within the transaction, so that a refused try counts towards limits.
                return request.parser_context["view"].handle_exception(error)
            if isinstance(response, Response) and response.status_code < 400:
                headers = {name: text for name, text in response.items() if name != "Content-Type"}
                answer = [fingerprint, response.status_code, headers, response.data]
                sealed = cipher.encrypt(json.dumps(answer, cls=JSONEncoder).encode())
                if not kept.get_or_create(digest=digest, defaults={"sealed": sealed})[1]:
                    raise _Answered
            return response
    except _Answered:
        return _replay(kept.get(), cipher, fingerprint)


def _require_unanswered(kept: QuerySet[KeptAnswer]) -> None:
    if kept.exists():
        raise _Answered


def _replay(stored: KeptAnswer, cipher: Fernet, fingerprint: str) -> Response:
    try:
        first_request, status, headers, data = json.loads(cipher.decrypt(bytes(stored.sealed)))
    except InvalidToken:
        raise KeyReused from None
    if first_request != fingerprint:
        raise KeyReused
    return Response(data, status=status, headers={**headers, "Idempotent-Replayed": "true"})


def _key(request: Request) -> str:
    key = request.headers[HEADER]
    if not re.fullmatch(KEY_PATTERN, key):
        message = _("An Idempotency-Key is 1 to 255 ASCII characters, with no spaces.")
    elif request.user.is_anonymous and len(key) < MIN_VISITOR_KEY:
        message = _("Without an account, use a random Idempotency-Key, such as a UUID.")
    else:
        return key
    raise Refusal(message, code="bad_idempotency_key")


def _derive(purpose: str, *parts: str | None) -> bytes:
    return salted_hmac(f"{SALT}.{purpose}", json.dumps(parts), algorithm="sha256").digest()


def _fingerprint(request: Request) -> str:
    # Clients choose a new boundary for each upload, so only its parts can be compared.
    if request.content_type.startswith("multipart/"):
        parts: Any = request.data
        body: object = {name: list(map(_part, values)) for name, values in parts.lists()}
    else:
        body = hashlib.sha256(request.body).hexdigest()
    return _derive("request", request.method, request.get_full_path(), repr(body)).hex()


def _part(value: Any) -> str:
    if not isinstance(value, UploadedFile):
        return str(value)
    digest = hashlib.sha256()
    for chunk in value.chunks():
        digest.update(chunk)
    value.seek(0)
    return digest.hexdigest()
