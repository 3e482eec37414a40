from django.apps import AppConfig
from django.contrib.admin.apps import AdminConfig


class PortalConfig(AppConfig):
    name = "evenhand.portal"

    def ready(self) -> None:
        from evenhand.portal.dependents import guard_prize, guard_track
        from events.services.catalogue import PRIZES, TRACKS

        PRIZES.guards.append(guard_prize)
        TRACKS.guards.append(guard_track)


class PortalAdminConfig(AdminConfig):
    default_site = "evenhand.portal.admin_site.PortalAdminSite"
