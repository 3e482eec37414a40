"""Reads the columns that are headed with one of the event's questions."""

from collections.abc import Collection, Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evenhand.core.numbers import thousands_in
from evenhand.core.tabular.mapping import Cells, ColumnSpec, MappedTable
from evenhand.core.tabular.reader import quoted
from evenhand.core.text import fold
from events.models import Event
from submissions.content import answer_field
from submissions.fields import LINK_FIELDS, MAX_ANSWER_LENGTH, NumberField
from submissions.models import Content, Question

TICKS = {
    **dict.fromkeys(["yes", "y", "true", "1", "x", "checked"], True),
    **dict.fromkeys(["no", "n", "false", "0", "unchecked"], False),
}
PUBLIC_FIELDS = {"summary", "description", "tags", "page", *LINK_FIELDS}


class AnswerReader:
    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = questions
        self.fields = {question.key: answer_field(question) for question in questions}

    @classmethod
    def of(cls, event: Event) -> "AnswerReader":
        return cls(list(Question.objects.filter(event=event.pk)))

    def is_question(self, heading: str) -> bool:
        return any(_wording(heading) == _wording(question.name) for question in self.questions)

    def match(self, listing: MappedTable, chosen: Collection[str]) -> None:
        """Give each question its column, which may also hold a table's number or a team's name."""
        wordings, used = list(map(_wording, listing.table.headings)), listing.uses()
        for question in self.questions:
            wording = _wording(question.name)
            headed = [column for column, text in enumerate(wordings) if text and text == wording]
            if not headed:
                continue
            column = min(headed, key=lambda each: each in used)
            # A guess from the heading's words must not put a private answer in the gallery.
            for name in set() if question.public else PUBLIC_FIELDS.difference(chosen):
                if listing.columns.get(name) == column:
                    del listing.columns[name]
            if question.kind != Question.Kind.FILE:
                label = _("The answer to %s") % quoted(question.name)
                listing.fields = {**listing.fields, question.key: ColumnSpec(label)}
                listing.columns[question.key] = column
            if isinstance(field := self.fields[question.key], NumberField):
                field.thousands = thousands_in(listing.table.sample(column))

    def read(self, number: int, cells: Cells, warnings: list[str]) -> Content:
        """Return the row's answers, and warn of each that the entry form would refuse."""
        content: Content = {}
        for question in (question for question in self.questions if question.key in cells):
            text, name = cells[question.key], quoted(question.name)
            if question.kind == Question.Kind.TEXT and len(text) > MAX_ANSWER_LENGTH:
                warning = _("Row {row}: the answer to {name} is cut to {limit:,} characters.")
                warnings.append(warning.format(row=number, name=name, limit=MAX_ANSWER_LENGTH))
                text = text[:MAX_ANSWER_LENGTH]
            try:
                content[question.key] = text and self._clean(question, text)
            except ValidationError as error:
                warning = _("Row {row}: {text} is left out as the answer to {name}. {why}")
                why = error.messages[0]
                warnings.append(warning.format(row=number, text=quoted(text), name=name, why=why))
        return content

    def _clean(self, question: Question, text: str) -> object:
        if question.kind == Question.Kind.CHECKBOX:
            if fold(text) not in TICKS:
                raise ValidationError(_("Write yes or no."))
            return TICKS[fold(text)]
        if question.kind == Question.Kind.CHOICE and text not in question.options:
            text = next((each for each in question.options if fold(each) == fold(text)), text)
            if question.as_worded_now(text) not in question.options:
                raise ValidationError(_("It is not one of the choices."))
        return self.fields[question.key].clean(text)


def _wording(text: str) -> str:
    return " ".join(fold(text).split()).rstrip(" ?:*.")
