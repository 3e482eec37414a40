from events.accounts import admin  # noqa: F401
from events.admin import catalogue, people  # noqa: F401
