"""Reading of an archive's tables into unsaved rows, all checked before any is written.

A reference is looked up among the archive's own rows and nowhere else, so none can lead into
another event or to an account.
"""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any, Literal, NotRequired

import pydantic
from django.core.exceptions import ValidationError
from django.db.models import BooleanField, FloatField, IntegerField, Model
from django.utils.translation import gettext as _

from evenhand.archives.container import OpenArchive, parse_json
from evenhand.archives.contents import TABLE_OF, TABLES
from evenhand.archives.table import SINGLE_ROW_MODELS, ArchiveTable, Column, Id, Rows, related_model
from evenhand.core.errors import BadFile, Refusal
from evenhand.core.progress import StepCounter
from evenhand.core.tabular.reader import quoted
from evenhand.core.times import WRONG_YEAR, YEARS
from evenhand.core.typed_json import object_type, validate

MAX_PROBLEMS = 20
ROWS_PER_STEP = 1000
# Any other field is written as text.
JSON_TYPES = {BooleanField: bool, IntegerField: int, FloatField: float}


def read_rows(archive: OpenArchive, steps: StepCounter) -> Rows:
    """Return every table's rows, or raise BadFile at the first stage that finds problems."""
    _raise_problems(_unknown_tables(archive))
    rows: dict[type[Model], dict[Id, Any]] = {}
    for table in TABLES:
        rows[table.model] = {}
        _raise_problems(_read_table(archive, table, rows[table.model], steps))
    _raise_problems(problem for table in TABLES for problem in _link(table, rows))
    for table in TABLES:
        _raise_problems(_check(table, rows))
    return rows


def first_row(archive: OpenArchive, table: ArchiveTable) -> Any:
    for line in archive.lines(table.path, limit=table.max_line_bytes):
        try:
            return _row_reader(table.model).read(parse_json(line, table.path))[1]
        except ValidationError as error:
            raise BadFile([_at_line(table, 1, error.messages[0])]) from None
    raise BadFile([_("%s is missing or empty.") % table.path])


def _raise_problems(problems: Iterator[str]) -> None:
    if found := list(islice(problems, MAX_PROBLEMS)):
        raise BadFile(found)


def _at_line(table: ArchiveTable, line: int, problem: str) -> str:
    return _("%(path)s, line %(line)d: %(problem)s") % {
        "path": table.path,
        "line": line,
        "problem": problem,
    }


def _unknown_tables(archive: OpenArchive) -> Iterator[str]:
    named = {f"tables/{name}.jsonl" for name in archive.manifest["rows"]}
    packed = {path for path in archive.members if path.startswith("tables/")}
    for path in sorted((named | packed) - {table.path for table in TABLES}):
        yield _("This release has no table %s. A newer one may have.") % quoted(path)


def _read_table(
    archive: OpenArchive, table: ArchiveTable, rows: dict[Id, Any], steps: StepCounter
) -> Iterator[str]:
    expected, reader, number = (
        archive.manifest["rows"].get(table.name, 0),
        _row_reader(table.model),
        0,
    )
    if table.model in SINGLE_ROW_MODELS and expected > 1:
        yield _("%s has more than one row.") % table.path
    for number, line in enumerate(archive.lines(table.path, limit=table.max_line_bytes), start=1):
        if number > expected:
            break
        try:
            key, row = reader.read(parse_json(line, f"{table.path}:{number}"))
        except ValidationError as error:
            yield _at_line(table, number, error.messages[0])
            continue
        if rows.setdefault(key, row) is not row:
            yield _at_line(table, number, _("An earlier line has the same id."))
        if number % ROWS_PER_STEP == 0:
            steps.advance(ROWS_PER_STEP)
    steps.advance(number % ROWS_PER_STEP)
    if number != expected:
        message = _("%(path)s does not have the %(count)d rows that the manifest gives.")
        yield message % {"path": table.path, "count": expected}


class _RowReader:
    """A maker of unsaved rows. Until they are linked, foreign keys hold the archive's ids."""

    def __init__(self, model: type[Model]) -> None:
        self.model, table = model, TABLE_OF[model]
        self.if_missing = table.if_missing
        fields = {column.name: column for column in model._meta.fields}
        self.defaults = [(name, column.get_default) for name, column in fields.items()]
        self.cleaned = {column.name: column for column in table.fields if not column.is_relation}
        if table.has_own_ids:
            self.cleaned["id"] = fields["external_id"]
        members = {column.name: _json_type(table, column) for column in table.fields}
        self.line_type = object_type({"id": str if table.has_own_ids else Id, **members})

    def read(self, line: Any) -> tuple[Id, Model]:
        try:
            validate(line, self.line_type)
        except pydantic.ValidationError as error:
            raise ValidationError(_explain(error.errors()[0])) from None
        for name, value in line.items():
            if value is not None and name in self.cleaned:
                try:
                    line[name] = _clean(self.cleaned[name], value)
                except ValidationError as error:
                    raise ValidationError(f"{quoted(name)}: {error.messages[0]}") from None
        line |= {name: of(line) for name, of in self.if_missing.items() if name not in line}
        key = line["external_id"] = line.pop("id")
        # By position, which is the quick way to make a row.
        return key, self.model(*[line[n] if n in line else make() for n, make in self.defaults])


_row_reader = cache(_RowReader)


def _json_type(table: ArchiveTable, column: Column) -> Any:
    hint: Any = next((kind for field, kind in JSON_TYPES.items() if isinstance(column, field)), str)
    if choices := [choice for choice, _label in column.flatchoices]:
        hint = Literal[*choices, ""] if column.blank else Literal[*choices]
    hint = Id if column.is_relation else table.json_types.get(column.name, hint)
    if column.null:
        return NotRequired[hint | None]
    # An older release, or an organizer's archive, may lack any column that can do without.
    return NotRequired[hint] if column.has_default() or column.blank else hint


def _explain(error: Any) -> str:
    if not error["loc"]:
        return _("It is not an object.")
    problem, name = _("It is not the kind of value that belongs here."), error["loc"][0]
    if error["type"] == "extra_forbidden" and len(error["loc"]) == 1:
        problem = _("This release has no such column. A newer one may.")
    elif len(error["loc"]) == 1 and (error["type"] == "missing" or error["input"] is None):
        return _("It has no %s.") % str(name)
    elif error["type"] == "literal_error":
        problem = _("It is not one of this column's choices.")
    return f"{quoted(name)}: {problem}"


def _clean(column: Column, written: Any) -> Any:
    """Return the field's value. Unlike Field.clean, allow the blanks that an erasure leaves."""
    value = column.to_python(written)
    if isinstance(value, datetime) and (value.tzinfo is None or value.year not in YEARS):
        raise ValidationError(WRONG_YEAR if value.tzinfo else _("The time has no zone."))
    if value != "" or not column.blank:
        for validator in column.validators:
            validator(value)
    return value


def _link(table: ArchiveTable, rows: Rows) -> Iterator[str]:
    for column in table.references:
        targets, implied = rows[related_model(column)], column in table.implied
        for line, row in enumerate(rows[table.model].values(), start=1):
            key = next(iter(targets), 1) if implied else getattr(row, column.attname)
            if key is not None and key not in targets:
                message = _("Its %(column)s, %(id)s, is not in the archive.")
                yield _at_line(
                    table, line, message % {"column": column.name, "id": quoted(str(key))}
                )
            row._state.fields_cache[column.name] = targets.get(key)


def _check(table: ArchiveTable, rows: Rows) -> Iterator[str]:
    if table.check:
        for line, row in enumerate(rows[table.model].values(), start=1):
            try:
                yield from (
                    _at_line(table, line, problem) for problem in table.check(row, rows) or ()
                )
            except Refusal as refusal:
                yield _at_line(table, line, str(refusal))
