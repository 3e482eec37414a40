"""Settings for every installation. docs/operating.md lists the variables that are read here."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from evenhand.core.secrets import kept_secret

# Before numpy loads. On a busy server its threads wait on each other, and a ranking crawls.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and fixtures/ inside the package; a checkout has them beside it.
INSTALLED = (PACKAGE_DIR / "templates").is_dir()
RESOURCE_DIR = PACKAGE_DIR if INSTALLED else PACKAGE_DIR.parent
DATA_DIR = (
    Path(
        env.str("EVENHAND_DATA_DIR", "")
        or ("~/.local/share/evenhand" if INSTALLED else RESOURCE_DIR / ".data")
    )
    .expanduser()
    .resolve()
)
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = env.bool("EVENHAND_DEBUG", False)
DEMO = False  # Only `serve --demo` switches this on.
SECRET_KEY = env.str("EVENHAND_SECRET_KEY", "") or kept_secret(DATA_DIR / "secret_key")

# Where people reach the portal

BASE_URL: str = env.str("EVENHAND_URL", "http://127.0.0.1:8080").rstrip("/")
ALLOWED_HOSTS = [urlsplit(BASE_URL).hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [BASE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BASE_URL.startswith("https://")
CSRF_FAILURE_VIEW = "evenhand.portal.views.errors.csrf_failure"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# Application

INSTALLED_APPS = [
    "evenhand.portal.apps.PortalConfig",
    "audit",
    "events",
    "submissions",
    "judging",
    "evenhand.portal.apps.PortalAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_tasks",
    "django_tasks_db",
    "drf_spectacular",
    "guardian",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "events.middleware.PortalMiddleware",
]
ROOT_URLCONF = "evenhand.portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "events.pages.event_context",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"
FORMAT_MODULE_PATH = "evenhand.formats"

# Served straight from the packages, so there is no collectstatic step to forget.
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
WHITENOISE_USE_FINDERS = True

# Storage

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(url)
    if (url := env.str("DATABASE_URL", ""))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "evenhand.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # SQLite has no row locks: a transaction takes the write lock up front, or waits for it.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # Without secure_delete, erased accounts and sent mail stay readable in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
MEDIA_ROOT = DATA_DIR / "uploads"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # allauth counts failed sign-ins here, so every worker has to share it.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "shared_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    # Only for fragments keyed by something immutable, which therefore never go stale.
    "template_fragments": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

# Mail

MAIL_CONFIGURED: bool = bool(env.str("EMAIL_URL", ""))
if MAIL_CONFIGURED:
    if not env.str("EMAIL_URL").startswith("smtp"):
        raise ImproperlyConfigured("EMAIL_URL should look like smtp+tls://user:password@host:587")
    globals().update(env.email_url("EMAIL_URL"))
EMAIL_BACKEND = "events.outbox.QueueBackend"
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = (
    env.str("EMAIL_FROM", "") or f"Evenhand <evenhand@{urlsplit(BASE_URL).hostname}>"
)

# Accounts

AUTH_USER_MODEL = "events.User"
AUTHENTICATION_BACKENDS = [
    "events.authentication.PasswordBackend",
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
ACCOUNT_ADAPTER = "events.authentication.AccountAdapter"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
# allauth's link would verify an address for whoever signed up with it. See events.verification.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "signup": "evenhand.portal.accounts.forms.SignupForm",
    "reset_password_from_key": "evenhand.portal.accounts.forms.ResetForm",
}
ACCOUNT_LOGIN_BY_CODE_ENABLED = MAIL_CONFIGURED
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 10 * 60
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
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

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "events.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["events.api.permissions.DeclaredPermission"],
    "DEFAULT_PARSER_CLASSES": ["evenhand.core.api.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "evenhand.core.api.IgnoreAccept",
    "DEFAULT_PAGINATION_CLASS": "evenhand.core.api.Pages",
    "PAGE_SIZE": 50,
    "DEFAULT_SCHEMA_CLASS": "events.api.schema.DeclaredSchema",
    "EXCEPTION_HANDLER": "events.api.errors.problem_response",
    "COERCE_DECIMAL_TO_STRING": False,
    "NUM_PROXIES": 0,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Evenhand",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "RulingKind": "submissions.models.Ruling.Kind",
        "TokenScope": "events.models.ApiToken.Scope",
        "RoundScope": "judging.models.Round.Scope",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Refusals go to the audit log, which bounds their rate; only faults belong here.
        "django.request": {"level": "ERROR"},
        "django_tasks_db": {"level": "ERROR"},
    },
}
