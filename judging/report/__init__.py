"""The engine's results in words and chart geometry, for the portal and `manage.py rank` alike."""

from judging.report.diagnostics import Diagnostics, diagnostics
from judging.report.methods import MethodComparison, method_comparison
from judging.report.names import Names
from judging.report.standings import Standings, standings

__all__ = [
    "Diagnostics",
    "MethodComparison",
    "Names",
    "Standings",
    "diagnostics",
    "method_comparison",
    "standings",
]
