"""What is the same everywhere: apps, middleware, templates and caches."""

from csp.constants import NONE, SELF

from evenhand.settings.installation import PACKAGE_DIR, RESOURCE_DIR

INSTALLED_APPS = [
    "audit",
    "events",
    "events.webhooks",
    "submissions",
    "judging",
    "judging.floor",
    "voting",
    "evenhand.results",
    "evenhand.announcements",
    "evenhand.archives",
    "evenhand.audit_log",
    "evenhand.certificates",
    "evenhand.imports",
    "evenhand.lifecycle",
    "evenhand.ops",
    "evenhand.sponsors",
    "evenhand.widget",
    "evenhand.admin.apps.PortalAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",  # Even with no provider, so that every site has the same tables.
    "django_tasks",
    "django_tasks_db",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guardian",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "events.web.languages.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "events.web.middleware.PortalMiddleware",
    "events.web.kept_forms.KeptFormMiddleware",
]
SESSION_ENGINE = "events.accounts.sessions"
ROOT_URLCONF = "evenhand.urls"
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
                "events.web.pages.event_context",
            ],
            "libraries": {"admin_tabs": "evenhand.admin.tabs"},
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("es", "Español"),
    ("fr", "Français"),
    ("pt-br", "Português"),
]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 86400
TIME_ZONE = "UTC"
FORMAT_MODULE_PATH = "evenhand.formats"

# Served straight from the packages, so there is no collectstatic step to forget.
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
WHITENOISE_USE_FINDERS = True

CSRF_FAILURE_VIEW = "events.web.errors.csrf_failure"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # allauth counts failed sign-ins here, so every worker has to share it.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "shared_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    # Only for fragments keyed by something immutable, which therefore never go stale.
    "template_fragments": {"BACKEND": "evenhand.core.caches.MemoryCache"},
}
