from django.contrib import admin
from django.urls import include, path

from evenhand.ops.views import healthz
from evenhand.routes import mounted_at
from events.web import errors
from events.web.refusals import too_many_requests

urlpatterns = [
    path("api/v1/", include("evenhand.api.urls")),
    path("events/<slug:slug>/", include(mounted_at("event_pages"))),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
    *mounted_at("pages"),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
handler429 = too_many_requests
