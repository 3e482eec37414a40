from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver
from django.utils.translation import gettext_lazy as _

# Signing in belongs to the portal's own pages. The other two reach rows by any id.
UNWANTED_VIEWS = {
    "login",
    "logout",
    "password_change",
    "password_change_done",
    "autocomplete",
    "view_on_site",
}


class PortalAdminSite(admin.AdminSite):
    site_header = site_title = "Evenhand"
    index_title = _("Your events")
    enable_nav_sidebar = False
    final_catch_all_view = False

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        # Bulk deletion would go round the services.
        self.disable_action("delete_selected")

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Leave out the libraries' own admin classes, which neither scope nor audit."""
        from events.web.admin.base import ServiceAdmin

        if admin_class and issubclass(admin_class, ServiceAdmin):
            super().register(model_or_iterable, admin_class, **options)

    def has_permission(self, request: HttpRequest) -> bool:
        from events.access import require_organizer

        require_organizer(request.user)
        return True

    def check(self, app_configs: Any) -> list[Any]:
        admin.autodiscover()
        return super().check(app_configs)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        # The site is built before models load, and these views need them.
        from evenhand.admin.urls import urlpatterns

        admin.autodiscover()  # Not at start-up, which would load every page for every command.
        stock = [
            url for url in super().get_urls() if getattr(url, "name", "") not in UNWANTED_VIEWS
        ]
        return [*urlpatterns, *stock]

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        from evenhand.results.selectors import with_stage
        from events.selectors import managed_events

        context = {"title": self.index_title, "events": with_stage(managed_events(request.user))}
        return TemplateResponse(request, "admin/index.html", self.each_context(request) | context)

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return redirect("admin:index")

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Return no apps. The tabs replace Django's list, which is costly to build."""
        return []
