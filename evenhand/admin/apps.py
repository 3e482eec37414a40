from django.contrib.admin.apps import AdminConfig


class PortalAdminConfig(AdminConfig):
    default_site = "evenhand.admin.site.PortalAdminSite"
