"""The problems, warnings and questions that come of reading a table."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile

MAX_LISTED, MAX_ANSWERS = 100, 12
# The columns that have an option of their own. Any other goes by `--column FIELD=COLUMN`.
COLUMN_OPTIONS = ("judge", "project", "title", "track", "division", "criterion", "winner", "loser")
Answer = dict[str, Any]  # Options by their names, with choices of columns under "columns".


class Question(BadFile):
    """A doubt that only the organizer can settle, and its likely answers by their labels."""

    def __init__(self, text: str, answers: Mapping[str, Answer]) -> None:
        self.text, self.answers = text, dict(list(answers.items())[:MAX_ANSWERS])
        lines = (f"{label}: {as_flags(answer)}" for label, answer in self.answers.items())
        super().__init__([text, *lines])


def as_flags(answer: Answer) -> str:
    """Return an answer as it is typed on the command line."""
    words = [f"--{name}={value}" for name, value in answer.items() if name != "columns"]
    for name, column in answer.get("columns", {}).items():
        words.append(
            f"--{name}={column}" if name in COLUMN_OPTIONS else f"--column={name}={column}"
        )
    return shlex.join(part for word in words for part in word.split("=", 1))


def with_answer(options: Mapping[str, Any], answer: Answer) -> dict[str, Any]:
    columns = {**options.get("columns", {}), **answer.get("columns", {})}
    return {**options, **answer, "columns": columns}


@dataclass
class Findings:
    skip_invalid: bool
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    size: int = 0  # How many things could be faulty, if that is known.

    def invalid(self, problem: str) -> None:
        """Record a faulty row: as a problem, or as a warning when such rows are skipped."""
        if self.skip_invalid:
            self.warnings.append(_("{problem} Left out.").format(problem=problem))
        else:
            self.faults.append(problem)

    def too_wide(self, row: int) -> None:
        problem = _(
            "Row {row} has more cells than there are headings: a decimal comma, or a comma "
            "in a name, needs quotation marks around it."
        )
        self.invalid(problem.format(row=row))

    def obstacles(self) -> list[str]:
        """Return all that stops the file. Skipping is offered only if it would leave most of it."""
        advice = _("Correct it, or leave it out with --skip-invalid.")
        if self.size and is_much(len(self.faults), self.size):
            advice = _("Much of the file is like this: check how it is read.")
        return [*(f"{fault} {advice}" for fault in self.faults), *self.problems]

    def raise_problems(self) -> None:
        if obstacles := self.obstacles():
            raise BadFile(obstacles + self.warnings)


def is_much(part: int, whole: int) -> bool:
    """Return whether this many are too many to be slips, and so point to a misreading."""
    return part > 1 and 3 * part > whole


def abridged(messages: list[str]) -> list[str]:
    if len(messages) <= MAX_LISTED:
        return messages
    rest = _("… and {count} more.").format(count=len(messages) - MAX_LISTED)
    return [*messages[:MAX_LISTED], rest]
