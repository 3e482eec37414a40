from events.admin import accounts, people, tracks  # noqa: F401
