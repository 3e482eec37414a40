"""The entry point behind `manage.py`, `evenhand` and `python -m evenhand`."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError


def main() -> None:
    """What an operator can mend ends in one line. Only the program's own faults are traced."""
    settings = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evenhand.settings")
    # By default, importing the modules alone sets off several searches for cycles through them all.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)  # And so does ending.
    # As with Ctrl-C, a command that is told to stop removes what it had half written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        import_module(settings)  # Django would carry on without them, and lose our commands.
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"Cannot use the database: {error}")
    except KeyboardInterrupt:
        print("Stopped before it was done.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
