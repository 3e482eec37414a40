"""The real settings, plus what lets one request be timed again and again."""

from evenhand.settings import *  # noqa: F403
from evenhand.settings import ALLOWED_HOSTS, MIDDLEWARE

MIDDLEWARE = ["benchmarks.portal.wsgi.repeatable", *MIDDLEWARE]
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]
MAIL_CONFIGURED = True  # It is only queued.
