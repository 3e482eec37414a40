"""What the operator decides: where state lives, how people reach the portal, mail and logs."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from evenhand.core.secrets import get_or_create_secret
from evenhand.settings import reading

# Before numpy loads. On a busy server its threads wait on each other, and a ranking crawls.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent.parent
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

DEBUG = env.bool("EVENHAND_DEBUG", False)
DEMO = False  # Only `serve --demo` switches this on.
GIVEN_SECRET_KEY = os.environ.get("EVENHAND_SECRET_KEY", "")
if GIVEN_SECRET_KEY.startswith("$"):
    raise ImproperlyConfigured("EVENHAND_SECRET_KEY starts with $, like an unexpanded variable.")
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = GIVEN_SECRET_KEY or get_or_create_secret(DATA_DIR / "secret_key")
except OSError as error:
    raise ImproperlyConfigured(
        f"Cannot use the data directory {DATA_DIR}: {error.strerror}. "
        "Check EVENHAND_DATA_DIR, and run this as the directory's owner."
    ) from None

# Where people reach the portal

GIVEN_URL = reading.read(
    "EVENHAND_URL", reading.origin, like="https://judging.example.org, with no path"
)
BASE_URL = GIVEN_URL or "http://127.0.0.1:8080"
ALLOWED_HOSTS = [urlsplit(BASE_URL).hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [BASE_URL]
HTTPS = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BASE_URL.startswith("https://")
# How many reverse proxies stand in front. With none, forwarded addresses are not believed.
PROXY_COUNT = reading.read("EVENHAND_PROXY_COUNT", reading.count, like="0, 1 or 2") or 0
if PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
# Only a proxy that is believed can tell the schemes apart. Redirecting without one would loop.
if HTTPS and PROXY_COUNT:
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_SSL_HOST = urlsplit(BASE_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
    # Entering the browsers' preload list binds a whole domain for years. That is for its owner.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

# Storage

DATABASES: dict[str, dict[str, Any]] = {
    "default": reading.read(
        "DATABASE_URL",
        reading.database,
        like=f"postgres://user:password@host/name{reading.ENCODED}",
    )
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "evenhand.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["CONN_MAX_AGE"] = 60  # Only a new connection reads new statistics.
    DATABASES["default"]["OPTIONS"] = {
        # SQLite has no row locks: a transaction takes the write lock up front, or waits for it.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # Without secure_delete, erased accounts and sent mail stay readable in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"]["ENGINE"] = "evenhand.core.postgresql"
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 5} | DATABASES["default"].get(
        "OPTIONS", {}
    )

MEDIA_ROOT = DATA_DIR / "uploads"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "evenhand.core.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("EVENHAND_S3_BUCKET", ""):
    if not GIVEN_SECRET_KEY:
        raise ImproperlyConfigured("Instances that share a bucket need one EVENHAND_SECRET_KEY.")
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    STORAGES["default"] = {
        "BACKEND": "evenhand.core.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": reading.required("EVENHAND_S3_ENDPOINT"),
            "access_key": reading.required("EVENHAND_S3_ACCESS_KEY"),
            "secret_key": reading.required("EVENHAND_S3_SECRET_KEY"),
            "region_name": env.str("EVENHAND_S3_REGION", "us-east-1"),
        },
    }

# Mail

_mail_server = reading.read(
    "EMAIL_URL", reading.mail_server, like=f"smtp+tls://user:password@host:587{reading.ENCODED}"
)
MAIL_CONFIGURED = bool(_mail_server)
globals().update(_mail_server or {})
EMAIL_BACKEND = "events.mail.outbox.QueueBackend"
EMAIL_TIMEOUT = 15
EMAIL_PER_MINUTE = reading.read("EMAIL_PER_MINUTE", reading.positive, like="60") or 60
DEFAULT_FROM_EMAIL = (
    reading.read("EMAIL_FROM", reading.sender, like="Hack Night <hello@example.org>")
    or f"Evenhand <evenhand@{urlsplit(BASE_URL).hostname}>"
)

# Jobs. Each queue has a thread of its own in the worker.

TASKS: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django_tasks_db.DatabaseBackend",
        "QUEUES": ["default", "pictures"],
    }
}

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": "evenhand.core.logs.RedactingFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Refusals go to the audit log, which bounds their rate; only faults belong here.
        "django.request": {"level": "ERROR"},
        "django_tasks_db": {"level": "ERROR"},
    },
}
