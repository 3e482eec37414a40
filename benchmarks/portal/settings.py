"""The real settings, plus what lets one request be timed again and again."""

from evenhand.settings import *  # noqa: F403
from evenhand.settings import MIDDLEWARE

MIDDLEWARE = ["benchmarks.portal.wsgi.repeatable", *MIDDLEWARE]
