from allauth.account import views as allauth
from django.urls import include, path, re_path

from evenhand.core.routes import Routes
from events.accounts import views
from events.accounts.api import administration, credentials, profile
from events.accounts.providers import views as providers
from events.accounts.second_factor import api as factor_api
from events.accounts.second_factor import views as factor_views
from events.accounts.views import ConfirmCode, needs_mail

pages = [
    path("", views.profile, name="profile"),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<slug:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("verify/", views.request_verification, name="request_verification"),
    path("verify/<key>/", views.verify_address, name="verify_address"),
    path("address/", views.address, name="address"),
    path("address/<key>/", views.confirm_address, name="confirm_address"),
    path("2fa/", factor_views.second_factor, name="second_factor"),
    path("2fa/authenticate/", factor_views.authenticate, name="mfa_authenticate"),
    path("provider/", providers.begin, name="provider"),
    path("oidc/callback/", providers.finish, {"provider_id": "oidc"}, "openid_connect_callback"),
    path("github/callback/", providers.finish, {"provider_id": "github"}, "github_callback"),
    path("google/callback/", providers.finish, {"provider_id": "google"}, "google_callback"),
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

routes = Routes(
    pages=[path("accounts/", include(pages))],
    api=[
        path("sign-up", credentials.SignUp.as_view(), name="sign_up"),
        path("sign-in", credentials.SignIn.as_view(), name="sign_in"),
        path("password-resets", credentials.PasswordResets.as_view(), name="password_resets"),
        path(
            "password-resets/<str:key>", credentials.PasswordReset.as_view(), name="password_reset"
        ),
        path("me", profile.Profile.as_view(), name="profile"),
        path("me/places", profile.OwnPlaces.as_view(), name="my_places"),
        path("me/tokens", profile.TokenList.as_view(), name="tokens"),
        path("me/tokens/<slug:token_id>", profile.TokenDetail.as_view(), name="token"),
        path("me/password", credentials.Password.as_view(), name="password"),
        path("me/address", credentials.AddressChange.as_view(), name="address"),
        path(
            "me/address/<str:key>",
            credentials.AddressConfirmation.as_view(),
            name="confirm_address",
        ),
        path("me/2fa", factor_api.SecondFactor.as_view(), name="second_factor"),
        path("me/2fa/remove", factor_api.FactorRemoval.as_view(), name="remove_second_factor"),
        path("me/2fa/recovery-codes", factor_api.RecoveryCodes.as_view(), name="recovery_codes"),
        path("me/verification", credentials.AddressLink.as_view(), name="request_verification"),
        path(
            "me/verification/<str:key>", credentials.AddressProof.as_view(), name="verify_address"
        ),
        path("accounts", administration.AccountList.as_view(), name="accounts"),
        path("accounts/<slug:account_id>", administration.AccountDetail.as_view(), name="account"),
    ],
)
