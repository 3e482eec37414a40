"""Runs costly work in a process of its own, so that a web worker neither grows nor stalls."""

import os
import pickle
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import django
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from evenhand.core.errors import Refusal, TooLarge

Result = TypeVar("Result")

MAX_SECONDS, OUT_OF_MEMORY = 120, 3


def child_options() -> dict[str, Any]:
    """Return the options with which a subprocess finds this program and this installation."""
    own = {"EVENHAND_DATA_DIR": str(settings.DATA_DIR), "EVENHAND_URL": settings.BASE_URL}
    return {"cwd": settings.PACKAGE_DIR.parent, "env": os.environ | own}


def run_in_subprocess(work: Callable[[], Result], *, megabytes: int) -> Result:
    """Return `work()`, or raise its refusal. Both are pickled, and it may not use the database.

    Starting takes about half a second.
    """
    order = pickle.dumps((translation.get_language(), work))
    command, options = [sys.executable, "-m", __name__, str(megabytes)], child_options()
    options["env"]["RUST_BACKTRACE"] = "0"  # With no memory left, printing one deadlocks.
    with suppress(subprocess.TimeoutExpired):
        ended = subprocess.run(
            command, input=order, stdout=subprocess.PIPE, timeout=MAX_SECONDS, **options
        )
        if ended.returncode == 0:
            result: Result = pickle.loads(ended.stdout)
            if isinstance(result, Refusal):
                raise result
            return result
        # A library that cannot allocate may abort, and the system may kill it.
        if ended.returncode > 0 and ended.returncode != OUT_OF_MEMORY:
            ended.check_returncode()
    message = _("This takes more than {megabytes} MB of memory or {seconds} seconds.")
    raise TooLarge(message.format(megabytes=megabytes, seconds=MAX_SECONDS))


def _do_order(megabytes: int) -> None:
    django.setup()
    with suppress(ValueError):  # The operator's own limit is lower, or the system has none.
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    language, work = pickle.load(sys.stdin.buffer)
    try:
        with translation.override(language):
            result = work()
    except Refusal as refusal:
        result = refusal
    except BaseException as error:
        # A Rust extension panics instead, with a class that cannot be imported.
        if isinstance(error, MemoryError) or type(error).__name__ == "PanicException":
            sys.exit(OUT_OF_MEMORY)
        raise
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _do_order(int(sys.argv[1]))
