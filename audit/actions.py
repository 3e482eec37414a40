"""The catalogue of things that can be logged. Each app declares its own."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Action:
    code: str
    # Follows the actor's name. Its placeholders are the keys of the entry's data.
    sentence: StrOrPromise


ACTIONS: dict[str, Action] = {}


def action(code: str, sentence: StrOrPromise) -> Action:
    ACTIONS[code] = Action(code, sentence)
    return ACTIONS[code]


REFUSED = action("request.refused", _("was refused ({code})"))
REFUSALS_MUTED = action(
    "request.muted", _("was refused so often that the rest of this minute's refusals are left out")
)
