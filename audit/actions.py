"""The catalogue of things that can be logged. Each app declares its own."""

from dataclasses import dataclass
from enum import IntEnum, auto

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class Audience(IntEnum):
    """The widest group whose pages an action can change. Caches expire by it."""

    ACTOR = auto()
    ORGANIZERS = auto()
    PUBLIC = auto()


@dataclass(frozen=True)
class Action:
    code: str
    # Follows the actor's name. Its placeholders are the keys of the entry's data.
    sentence: StrOrPromise
    audience: Audience


ACTIONS: dict[str, Action] = {}


def action(code: str, sentence: StrOrPromise, audience: Audience = Audience.PUBLIC) -> Action:
    ACTIONS[code] = Action(code, sentence, audience)
    return ACTIONS[code]


KEY_MADE = action("signing_key.made", _("began signing with the key {key}"))
REFUSED = action("request.refused", _("was refused ({code})"), Audience.ACTOR)
REFUSALS_MUTED = action(
    "request.muted",
    _("was refused so often that the rest of this minute's refusals are left out"),
    Audience.ACTOR,
)


def codes_unseen_by(audience: Audience) -> list[str]:
    """Return the codes of the actions that change nothing for this audience."""
    return [each.code for each in ACTIONS.values() if each.audience < audience]
