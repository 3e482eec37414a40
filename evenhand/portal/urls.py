from allauth.account import views as account
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from evenhand.portal.views import errors, health, pages
from events.views import invitation

in_event: list[URLPattern | URLResolver] = [
    path("", pages.event, name="event"),
    path("results/", pages.results, name="results"),
    path("", include("submissions.urls")),
    path("", include("judging.urls")),
]

accounts = [
    path("login/", account.login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("signup/", account.signup, name="account_signup"),
    path("password/", account.password_change, name="account_change_password"),
]

urlpatterns = [
    path("", pages.home, name="home"),
    path("api/v1/", include("evenhand.portal.api.urls")),
    path("events/<slug:slug>/", include(in_event)),
    path("accounts/", include(accounts)),
    path("invitations/<token>/", invitation, name="invitation"),
    path("admin/", admin.site.urls),
    path("healthz", health.healthz, name="healthz"),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
