"""What `rank` and `import_event` share: their options, and the asking of a file's questions."""

import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from django.core.management.base import BaseCommand
from rich.console import Console
from rich.prompt import IntPrompt

from evenhand.core.commands import read_file
from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import COLUMN_OPTIONS, Question, as_flags, with_answer
from evenhand.core.tabular.reader import MAX_BYTES
from judging.scoresheets.forms import LISTS
from judging.scoresheets.options import ReadOptions

Result = TypeVar("Result")


def add_options(parser: ArgumentParser, options: type[ReadOptions]) -> None:
    add = parser.add_argument_group(
        "reading the file",
        "A COLUMN is a heading, a part of one, a number from 1, or none. "
        "What is not given is read from the file.",
    ).add_argument
    for name in COLUMN_OPTIONS:
        add(f"--{name}", metavar="COLUMN", help=f"the {name}'s column")
    add("--column", type=_pair, action="append", metavar="FIELD=COLUMN", help="any other field's")
    for name, (label, hint, default, choices, _limit) in options.declared().items():
        kinds: dict[type, dict[str, Any]] = {
            str: {"choices": list(choices) or None},
            bool: {"action": "store_true"},
            tuple: {"action": "append", "metavar": "NAME"},
        }
        words = [str(label), str(hint), f"Default: {default}" if default else ""]
        flag = "--prize" if name == "prizes" else f"--{name.replace('_', '-')}"
        kind = kinds.get(type(default), {"type": at_least(1), "metavar": "N"})
        add(flag, dest=name, help=". ".join(filter(None, words)), **kind)
    for name, (label, hint) in LISTS.items():
        add(f"--{name.replace('_', '-')}", type=Path, metavar="FILE", help=f"{label}. {hint}")


def answering(
    command: BaseCommand, given: dict[str, Any], attempt: Callable[[dict[str, Any]], Result]
) -> Result:
    """Try the options. A terminal is asked each question, and a script is told what to run."""
    given = given | {name: read_argument(given[name]) for name in LISTS}
    given["columns"] = dict(given["column"] or ())
    typed = shlex.join(sys.argv) if vars(command).get("_called_from_command_line") else "…"
    while True:
        try:
            return attempt(given)
        except Question as question:
            if not (question.answers and sys.stdin.isatty() and command.stderr.isatty()):
                runs = [
                    f"{label}:\n    {typed} {as_flags(a)}" for label, a in question.answers.items()
                ]
                raise BadFile([question.text, *runs]) from None
            labels = [f"  {n}. {label}" for n, label in enumerate(question.answers, start=1)]
            command.stderr.write("\n".join([question.text, *labels, "  0. None of these"]), str)
            numbers = [str(n) for n in range(len(labels) + 1)]
            if not (
                number := IntPrompt.ask("Which", choices=numbers, console=Console(stderr=True))
            ):
                raise BadFile([question.text]) from None
            answer = list(question.answers.values())[number - 1]
            command.stderr.write(f"Next time, add: {as_flags(answer)}", str)
            given = with_answer(given, answer)


def at_least(lowest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < lowest:
            raise ArgumentTypeError(f"must be {lowest} or more")
        return int(text)

    return number


def _pair(text: str) -> tuple[str, str]:
    field, _equals, column = text.partition("=")
    if not column:
        raise ArgumentTypeError("write it as FIELD=COLUMN")
    return field, column


def read_argument(file: Path | None) -> bytes:
    """Read a file or standard input, up to one byte past the limit, so that it can be refused."""
    if file == Path("-"):
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    return read_file(file, limit=MAX_BYTES) if file else b""
