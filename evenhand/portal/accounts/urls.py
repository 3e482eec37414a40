from allauth.account import views as allauth
from django.urls import path, re_path

from evenhand.portal.accounts import signing_in, views
from evenhand.portal.accounts.signing_in import ConfirmCode, needs_mail

urlpatterns = [
    path("", views.profile, name="profile"),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<slug:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("export/", views.export, name="account_export"),
    path("erase/", views.erase, name="account_erase"),
    path("verify/", signing_in.request_verification, name="request_verification"),
    path("verify/<key>/", signing_in.verify_address, name="verify_address"),
    path("signup/", allauth.signup, name="account_signup"),
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("code/", needs_mail(allauth.request_login_code), name="account_request_login_code"),
    path("code/confirm/", needs_mail(ConfirmCode.as_view()), name="account_confirm_login_code"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("password/set/", allauth.password_set, name="account_set_password"),
    path("reset/", needs_mail(allauth.password_reset), name="account_reset_password"),
    path(
        "reset/sent/", needs_mail(allauth.password_reset_done), name="account_reset_password_done"
    ),
    path(
        "reset/done/",
        allauth.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^reset/(?P<uidb36>[0-9a-z]+)-(?P<key>[^/]+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
]
