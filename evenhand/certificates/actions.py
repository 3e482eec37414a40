from django.utils.translation import gettext_lazy as _

from audit.actions import Shows, action

REQUESTED = action(
    "certificates.requested", _("asked for certificates to be issued"), Shows.TO_ORGANIZERS
)
ISSUED = action(
    "certificates.issued",
    _("issued {issued} certificates and ended {ended} that no longer held"),
    Shows.TO_ORGANIZERS,
)
REVOKED = action(
    "certificate.revoked", _("revoked the certificate {certificate}"), Shows.TO_ORGANIZERS
)
REINSTATED = action(
    "certificate.reinstated", _("reinstated the certificate {certificate}"), Shows.TO_ORGANIZERS
)
RESULTS_SIGNED = action("results.signed", _("signed version {version} of the results of {round}"))
