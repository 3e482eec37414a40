from judging.admin import reviews, rounds  # noqa: F401
from judging.pairwise import admin  # noqa: F401
