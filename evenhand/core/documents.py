"""The documents that may be uploaded, and the serving of them so that none can run here."""

from collections.abc import Callable, Collection
from pathlib import PurePosixPath
from typing import IO

from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _

PDF, ZIP = ".pdf", b"PK\x03\x04"
# How each kind of file begins. Office's older kinds, and those with macros, are left out.
SIGNATURES = {
    PDF: b"%PDF-",
    **dict.fromkeys([".pptx", ".odp", ".key", ".docx", ".odt", ".xlsx", ".ods"], ZIP),
    ".csv": b"",
}
SIGNATURE_WITHIN = 1024  # Readers of PDFs allow this much before it.
MAX_MEGABYTES = 50

DOWNLOAD_HEADERS = {"Content-Security-Policy": "default-src 'none'; sandbox"}
# A browser shows a PDF in a viewer apart from our origin, which a sandbox would shut off.
PDF_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'self'"
    ),
    "X-Frame-Options": "SAMEORIGIN",
}


def extension_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check_document(name: str, start: bytes, allowed: Collection[str] = SIGNATURES) -> None:
    """Raise unless the file's name is of an allowed kind, and its first bytes agree."""
    if (extension := extension_of(name)) not in allowed:
        raise ValidationError(_("Its name has to end in one of these: %s.") % ", ".join(allowed))
    if not start:
        raise ValidationError(_("It is empty."))
    if SIGNATURES[extension] not in start[:SIGNATURE_WITHIN]:
        message = _("It is not a %s file inside, or it is locked with a password.")
        raise ValidationError(message % extension)


def document_response(
    request: HttpRequest, open_file: Callable[[], IO[bytes]], *, name: str, sha256: str
) -> HttpResponseBase:
    """Show a PDF, and offer anything else as a download. The bytes never decide the type."""
    is_pdf, etag = extension_of(name) == PDF, f'"{sha256}"'
    # A browser may keep the file, but has to ask each time whether it may still show it.
    response = get_conditional_response(request, etag) or FileResponse(
        open_file(),
        content_type="application/pdf" if is_pdf else "application/octet-stream",
        as_attachment=not is_pdf,
        filename=name,
    )
    headers = {"ETag": etag, "Cache-Control": "private, no-cache", "X-Robots-Tag": "noindex"}
    for header, value in (headers | (PDF_HEADERS if is_pdf else DOWNLOAD_HEADERS)).items():
        response[header] = value
    return response
