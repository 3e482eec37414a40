from django.utils.translation import gettext_lazy as _

from audit.actions import Audience, action

REQUESTED = action(
    "certificates.requested", _("asked for certificates to be issued"), Audience.ORGANIZERS
)
ISSUED = action(
    "certificates.issued",
    _("updated the certificates: {issued} issued, {ended} ended"),
    Audience.ORGANIZERS,
)
REVOKED = action(
    "certificate.revoked", _("revoked the certificate {certificate}"), Audience.ORGANIZERS
)
REINSTATED = action(
    "certificate.reinstated", _("reinstated the certificate {certificate}"), Audience.ORGANIZERS
)
RESULTS_SIGNED = action("results.signed", _("signed version {version} of the results of {round}"))
