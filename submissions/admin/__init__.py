from submissions.admin import projects, teams  # noqa: F401
