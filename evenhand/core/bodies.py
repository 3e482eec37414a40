"""Limits on what a parsed form or JSON body holds, checked before any field reads it."""

from django.utils.translation import gettext as _

from evenhand.core.errors import Refusal, TooLarge
from evenhand.core.text import MAX_ACCENTS, unpiled

# Each one that is wrong takes up to a tenth of a millisecond to refuse.
MAX_VALUES, MAX_ORGANIZERS_VALUES = 10_000, 100_000


def check_body(body: object, *, max_values: int = MAX_VALUES) -> None:
    """Refuse a body whose validation would take far longer than its size suggests."""
    values = [body]
    for value in values:  # It grows meanwhile.
        if isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
            if len(values) > max_values:
                raise TooLarge(_("The request holds more than %d values.") % max_values)
        elif isinstance(value, str) and len(unpiled(value)) < len(value):
            message = _("A letter in this text has more than %d accents.") % MAX_ACCENTS
            raise Refusal(message, code="bad_request")
