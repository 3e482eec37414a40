from django.apps import AppConfig
from django.contrib.admin.apps import AdminConfig


class PortalConfig(AppConfig):
    name = "evenhand.portal"


class PortalAdminConfig(AdminConfig):
    default_site = "evenhand.portal.admin_site.PortalAdminSite"
