from events.admin import accounts, catalogue, people  # noqa: F401
