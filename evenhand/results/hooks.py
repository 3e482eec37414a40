"""Steps that the apps above this one add to publishing.

Each is a function's dotted path, so that a command that does not publish loads none of them.
"""

from django.utils.module_loading import import_string

BEFORE_LOCKING: list[str] = []  # Called with each run that is about to be published.
FOR_EACH_VERSION: list[str] = []  # In the transaction, with the log, a publication and the signer.
AFTER_PUBLISHING: list[str] = []  # In the transaction, with the event.


def call(steps: list[str], *arguments: object) -> None:
    for step in steps:
        import_string(step)(*arguments)
