"""The problems and warnings of reading a table, gathered to be shown all at once."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile

MAX_LISTED = 100


@dataclass
class Findings:
    skip_invalid: bool
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def invalid(self, problem: str) -> None:
        """Record a faulty row: as a problem, or as a warning when such rows are skipped."""
        if self.skip_invalid:
            self.warnings.append(_("{problem} Left out.").format(problem=problem))
        else:
            advice = _("{problem} Correct it, or leave it out with --skip-invalid.")
            self.problems.append(advice.format(problem=problem))

    def too_wide(self, row: int) -> None:
        problem = _(
            "Row {row} has more cells than there are headings: a decimal comma, or a comma "
            "in a name, needs quotation marks around it."
        )
        self.invalid(problem.format(row=row))

    def raise_problems(self) -> None:
        if self.problems:
            raise BadFile(self.problems + self.warnings)


def abridged(messages: list[str]) -> list[str]:
    if len(messages) <= MAX_LISTED:
        return messages
    rest = _("… and {count} more.").format(count=len(messages) - MAX_LISTED)
    return [*messages[:MAX_LISTED], rest]
