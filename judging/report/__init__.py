"""The engine's results in words and chart geometry, for the portal and `manage.py rank` alike."""

from judging.report.comparisons import comparison_diagnostics, evidence
from judging.report.diagnostics import Diagnostics, diagnostics
from judging.report.methods import MethodComparison, method_comparison
from judging.report.names import Names
from judging.report.standings import ResultsTable, standings

__all__ = [
    "Diagnostics",
    "MethodComparison",
    "Names",
    "ResultsTable",
    "comparison_diagnostics",
    "diagnostics",
    "evidence",
    "method_comparison",
    "standings",
]
