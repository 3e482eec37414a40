from django.utils import timezone
from django.utils.translation import gettext as _

from audit.keys import rotate_key
from audit.models import SigningKey
from evenhand.certificates import actions, selectors
from evenhand.certificates.models import Certificate
from evenhand.core.errors import Conflict, Forbidden, Invalid
from evenhand.core.models import save_changes
from events.access import Access, Permission, Viewer, require_admin
from events.models import User

Ending = Certificate.Ending


def revoke(access: Access, *, certificate_id: str, reason: str) -> None:
    """Revoke a certificate. Issuing again makes no other in its place."""
    with access.writing(Permission.MANAGE) as log:
        certificate = selectors.certificate(access, certificate_id)
        if not (reason := reason.strip()):
            raise Invalid({"reason": [_("Say why. Its holder will see this.")]})
        if certificate.ending == Ending.REVOKED:
            return
        _require_not_ended(certificate)
        changes = {"ending": Ending.REVOKED, "ended_at": timezone.now(), "reason": reason}
        save_changes(certificate, changes)
        log.record(actions.REVOKED, note=reason, **_log_data(certificate))


def reinstate(access: Access, *, certificate_id: str) -> None:
    with access.writing(Permission.MANAGE) as log:
        certificate = selectors.certificate(access, certificate_id)
        if certificate.ending != Ending.REVOKED:
            _require_not_ended(certificate)
            return
        save_changes(certificate, {"ending": "", "ended_at": None, "reason": ""})
        log.record(actions.REINSTATED, **_log_data(certificate))


def rotate_signing_key(viewer: Viewer) -> SigningKey:
    return rotate_key(actor=require_key_admin(viewer).actor)


def require_key_admin(viewer: Viewer) -> User:
    """Require a site admin other than the demo's, as the keys serve every event."""
    if (admin := require_admin(viewer)).is_demo:
        raise Forbidden
    return admin


def _require_not_ended(certificate: Certificate) -> None:
    if certificate.ending:
        message = _("This certificate has ended for good: %s.") % certificate.get_ending_display()
        raise Conflict(message, code="certificate_ended")


def _log_data(certificate: Certificate) -> dict[str, str]:
    # Erasing a person erases the notes of the entries that name them.
    holder = {"person": certificate.person.external_id} if certificate.person else {}
    return {"certificate": certificate.external_id, **holder}
