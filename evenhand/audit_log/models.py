from django.utils.translation import gettext_lazy as _

from audit.models import Entry


class SiteEntry(Entry):
    """A proxy that gives the site's audit chain its own list in the admin."""

    class Meta:
        app_label = "portal"  # It is part of the list's address.
        proxy = True
        default_permissions = ()
        verbose_name = _("site audit entry")
        verbose_name_plural = _("site audit log")
