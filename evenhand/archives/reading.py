"""Turns an archive's tables into unsaved rows, and checks them before any is written.

A reference is looked up among the archive's own rows and nowhere else, so none can lead into
another event or to an account.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from evenhand.archives.container import Container, parsed
from evenhand.archives.contents import TABLES
from evenhand.archives.table import SINGLE, ArchiveTable, Id, Rows, target_of
from evenhand.archives.values import reader_of
from evenhand.core.errors import BadFile, Refusal
from evenhand.core.progress import StepCounter
from evenhand.core.tabular.reader import quoted

MOST_PROBLEMS = 20
ROWS_PER_STEP = 1000


def read_rows(archive: Container, steps: StepCounter) -> Rows:
    """Each stage counts on those before, so it runs only if that found nothing."""
    _refuse(_unknown_tables(archive))
    rows: dict[type[Model], dict[Id, Any]] = {}
    for table in TABLES:
        rows[table.model] = {}
        _refuse(_read_table(archive, table, rows[table.model], steps))
    _refuse(problem for table in TABLES for problem in _link(table, rows))
    for table in TABLES:
        _refuse(_check(table, rows))
    return rows


def first_row(archive: Container, table: ArchiveTable) -> Any:
    for line in archive.lines(table.path, limit=table.longest_line):
        try:
            return _RowReader(table).read(parsed(line, table.path))[1]
        except ValidationError as error:
            raise BadFile([_at(table, 1, error.messages[0])]) from None
    raise BadFile([_("%s is missing or empty.") % table.path])


def _refuse(problems: Iterator[str]) -> None:
    if found := list(islice(problems, MOST_PROBLEMS)):
        raise BadFile(found)


def _at(table: ArchiveTable, line: int, problem: str) -> str:
    return _("%(path)s, line %(line)d: %(problem)s") % {
        "path": table.path,
        "line": line,
        "problem": problem,
    }


def _unknown_tables(archive: Container) -> Iterator[str]:
    named = {f"tables/{name}.jsonl" for name in archive.manifest["rows"]}
    packed = {path for path in archive.members if path.startswith("tables/")}
    for path in sorted((named | packed) - {table.path for table in TABLES}):
        yield _("This release has no table %s. A newer one may have.") % quoted(path)


def _read_table(
    archive: Container, table: ArchiveTable, rows: dict[Id, Any], steps: StepCounter
) -> Iterator[str]:
    expected, reader, number = archive.manifest["rows"].get(table.name, 0), _RowReader(table), 0
    if table.model in SINGLE and expected > 1:
        yield _("%s has more than one row.") % table.path
    for number, line in enumerate(archive.lines(table.path, limit=table.longest_line), start=1):
        if number > expected:
            break
        try:
            key, row = reader.read(parsed(line, f"{table.path}:{number}"))
        except ValidationError as error:
            yield _at(table, number, error.messages[0])
            continue
        if rows.setdefault(key, row) is not row:
            yield _at(table, number, _("An earlier line has the same id."))
        if number % ROWS_PER_STEP == 0:
            steps.advance(ROWS_PER_STEP)
    steps.advance(number % ROWS_PER_STEP)
    if number != expected:
        message = _("%(path)s does not have the %(count)d rows that the manifest gives.")
        yield message % {"path": table.path, "count": expected}


class _RowReader:
    """Until the rows are linked, a foreign key holds the archive's id."""

    def __init__(self, table: ArchiveTable) -> None:
        self.table = table
        self.readers: dict[str, Callable[[Any], Any]] = {
            column.name: _reference if column.is_relation else reader_of(column, shape)
            for column in table.fields
            for shape in [table.shapes.get(column.name)]
        }
        fields = {column.name: column for column in table.model._meta.fields}
        self.key = "external_id" if table.has_own_ids else ""
        self.read_id = reader_of(fields[self.key]) if self.key else _reference
        self.defaults = [(name, column.get_default) for name, column in fields.items()]
        # An older release, or an organizer's archive, may lack any of the others.
        self.required = {"id"} | {
            column.name
            for column in table.fields
            if not (column.has_default() or column.null or column.blank)
        }

    def read(self, line: Any) -> tuple[Id, Model]:
        if type(line) is not dict:
            raise ValidationError(_("It is not an object."))
        if missing := [name for name in self.required if line.get(name) is None]:
            raise ValidationError(_("It has no %s.") % ", ".join(sorted(missing)))
        values, name = {}, "id"
        try:
            key = values[self.key] = self.read_id(line.pop("id"))
            for name, written in line.items():
                if name not in self.readers:
                    raise ValidationError(_("This release has no such column. A newer one may."))
                values[name] = self.readers[name](written)
        except ValidationError as error:
            raise ValidationError(f"{quoted(name)}: {error.messages[0]}") from None
        # By position, which is the quick way to make a row.
        arguments = [values[name] if name in values else make() for name, make in self.defaults]
        return key, self.table.model(*arguments)


def _reference(written: Any) -> Any:
    if type(written) not in (str, int) and written is not None:
        raise ValidationError(_("It is not an id."))
    return written


def _link(table: ArchiveTable, rows: Rows) -> Iterator[str]:
    for column in table.references:
        targets, implied = rows[target_of(column)], column in table.implied
        for line, row in enumerate(rows[table.model].values(), start=1):
            key = next(iter(targets), 1) if implied else getattr(row, column.attname)
            if key is not None and key not in targets:
                message = _("Its %(column)s, %(id)s, is not in the archive.")
                yield _at(table, line, message % {"column": column.name, "id": quoted(str(key))})
            row._state.fields_cache[column.name] = targets.get(key)


def _check(table: ArchiveTable, rows: Rows) -> Iterator[str]:
    if table.check:
        for line, row in enumerate(rows[table.model].values(), start=1):
            try:
                yield from (_at(table, line, problem) for problem in table.check(row, rows) or ())
            except Refusal as refusal:
                yield _at(table, line, str(refusal))
