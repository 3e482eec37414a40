from evenhand.settings import reading
from evenhand.settings.installation import HTTPS, MAIL_CONFIGURED, PROXY_COUNT

AUTH_USER_MODEL = "events.User"
AUTHENTICATION_BACKENDS = [
    "events.accounts.authentication.PasswordBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ANONYMOUS_USER_NAME = None
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
ACCOUNT_ADAPTER = "events.accounts.authentication.AccountAdapter"
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if HTTPS else "http"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
# allauth's link would verify an address for whoever signed up with it. See accounts.links.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "signup": "events.accounts.forms.SignupForm",
    "reset_password_from_key": "events.accounts.forms.ResetForm",
}
ACCOUNT_LOGIN_BY_CODE_ENABLED = MAIL_CONFIGURED
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 10 * 60
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ALLAUTH_TRUSTED_PROXY_COUNT = PROXY_COUNT
# A whole venue shares one address, so the tight limits bind per account.
ACCOUNT_RATE_LIMITS = {
    "confirm_email": "3/10m/key",
    "login": None,
    "login_failed": "10/5m/key",
    "request_login_code": "5/10m/key",
    "reset_password": "3/10m/key",
    "reset_password_from_key": None,
    "signup": "2000/10m/ip",
}

MFA_ADAPTER = "events.accounts.second_factor.adapter.SecondFactorAdapter"
MFA_TOTP_TOLERANCE = 1  # A phone's clock may be half a minute out.
REQUIRE_SECOND_FACTOR = bool(
    reading.read("EVENHAND_REQUIRE_2FA", reading.switch, like="true or false")
)

SIGN_IN_PROVIDERS = reading.providers()
SOCIALACCOUNT_ADAPTER = "events.accounts.providers.adapter.ProviderAdapter"
SOCIALACCOUNT_QUERY_EMAIL = True
