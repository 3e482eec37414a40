from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path

from evenhand.portal.features import mounted_at
from evenhand.portal.views import errors, health, pages
from events import views as events
from events.refusals import too_many_requests
from submissions.views.teams import team_invitation

in_event: list[URLPattern | URLResolver] = [
    path("", pages.event, name="event"),
    path("register/", events.register, name="register"),
    path("logo.webp", events.logo, name="logo"),
    path("scorecard/", pages.scorecard, name="scorecard"),
    path("results/", pages.results, name="results"),
    path("", include("submissions.urls")),
    path("", include("judging.urls")),
    *mounted_at("event_pages"),
]

urlpatterns = [
    path("", pages.home, name="home"),
    path("api/v1/", include("evenhand.portal.api.urls")),
    path("events/<slug:slug>/", include(in_event)),
    path("accounts/", include("evenhand.portal.accounts.urls")),
    path("invitations/<token>/", events.invitation, name="invitation"),
    path("join/<token>/", team_invitation, name="team_invitation"),
    re_path(r"^accents/(?P<colour>[0-9a-f]{6})\.css$", events.accent, name="accent"),
    path("admin/", admin.site.urls),
    path("healthz", health.healthz, name="healthz"),
    *mounted_at("pages"),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
handler429 = too_many_requests
