from judging.admin import reviews, rounds  # noqa: F401
