"""What a new event can start from. Each is only data, and all of it can be changed afterwards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from events.models.events import ASK_EXTRAS
from judging.models import Criterion

Values = Mapping[str, Any]

PRIVATE = {"entries_visibility": "judges", "results_detail": "winners", "allow_comments": False}
NO_LINKS = dict.fromkeys(ASK_EXTRAS, "hidden")


class Start(TextChoices):
    PLAIN = "plain", gettext_lazy("Only a simple rubric")
    ONLINE = "online", gettext_lazy("Online hackathon")
    EXPO = "expo", gettext_lazy("Expo hackathon")
    GRANTS = "grants", gettext_lazy("Grant or review panel")
    FAIR = "fair", gettext_lazy("Science fair")
    PITCH = "pitch", gettext_lazy("Pitch contest")


@dataclass(frozen=True)
class StartingPoint:
    event: Values = field(default_factory=dict)
    round: Values = field(default_factory=dict)
    criteria: Sequence[Criterion] = ()  # Without any, the usual three.
    questions: Sequence[Values] = ()
    prizes: Sequence[Values] = ()


def starting_point(start: str) -> StartingPoint:
    """Return its data, in the active language."""
    podium = [{"name": name} for name in (_("First place"), _("Second place"), _("Third place"))]
    built = {"name": _("What did you build during the event?"), "required": True}
    return {
        Start.PLAIN: StartingPoint(),
        Start.ONLINE: StartingPoint(
            event={"ask_repo_url": "required", "ask_video_url": "required"},
            questions=[built],
            prizes=podium,
        ),
        Start.EXPO: StartingPoint(
            event={"ask_video_url": "hidden"}, round={"spans_tracks": True}, prizes=podium
        ),
        Start.GRANTS: _grants(),
        Start.FAIR: _fair(),
        Start.PITCH: _pitch(podium),
    }[Start(start)]


def _grants() -> StartingPoint:
    return StartingPoint(
        event={**PRIVATE, **NO_LINKS, "max_team_size": 1, "teams_see_rank": False},
        criteria=[
            Criterion("merit", _("Merit"), _("How much good would it do?"), weight=2),
            Criterion("feasibility", _("Feasibility"), _("Can they do it, in that time?")),
            Criterion("value", _("Value for money"), _("Is the amount in proportion?")),
            Criterion("confidence", _("Confidence"), _("Is this your field?"), 0, high=3),
        ],
        questions=[
            {"name": _("Amount requested"), "kind": "number", "minimum": 1, "required": True},
            {"name": _("Proposal"), "kind": "file", "pdf_only": True, "required": True},
        ],
    )


def _fair() -> StartingPoint:
    parts = [
        ("question", _("Research question"), 10),
        ("method", _("Method"), 20),
        ("execution", _("Data and analysis"), 25),
        ("creativity", _("Creativity"), 20),
        ("presentation", _("Poster and interview"), 25),
    ]
    return StartingPoint(
        event={**PRIVATE, **NO_LINKS, "max_team_size": 3, "teams_see_rank": False},
        round={"points": True, "goal": "even"},
        criteria=[Criterion(key, label, low=0, high=most, step=0.5) for key, label, most in parts],
        questions=[{"name": _("School"), "required": True}],
    )


def _pitch(prizes: Sequence[Values]) -> StartingPoint:
    return StartingPoint(
        event={"ask_repo_url": "hidden", "results_detail": "winners"},
        round={"spans_tracks": True},
        criteria=[
            Criterion("problem", _("Problem"), _("Does somebody need this badly?")),
            Criterion("solution", _("Solution"), _("Is it better than what they use now?")),
            Criterion("business", _("Business"), _("Can it earn more than it costs?")),
            Criterion("team", _("Team and pitch"), _("Would you back these people?")),
        ],
        questions=[{"name": _("Slides"), "kind": "file", "required": True}],
        prizes=prizes,
    )
