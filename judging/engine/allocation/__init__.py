"""Which reviews to collect, and whom to give the prizes. See docs/focus.md."""

from ..analysis import fit_panel
from .assignment import AssignmentPlan, Shortfall, plan_assignments
from .awards import Proposal, propose_awards
from .contests import Contest
from .focus import next_reviews
from .funding import funding_chances
from .outlooks import SETTLED_CHANCE, Outlook, outlook
from .planner import CurvePoint, EventPlan, Figure, Forecast, plan_event
from .rules import Rules

__all__ = [
    "SETTLED_CHANCE",
    "AssignmentPlan",
    "Contest",
    "CurvePoint",
    "EventPlan",
    "Figure",
    "Forecast",
    "Outlook",
    "Proposal",
    "Rules",
    "Shortfall",
    "fit_panel",
    "funding_chances",
    "next_reviews",
    "outlook",
    "plan_assignments",
    "plan_event",
    "propose_awards",
]
