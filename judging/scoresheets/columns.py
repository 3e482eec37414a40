"""Detection of a score sheet's header row, and of what each column is for.

A mark has a judge, a project and a criterion. Each comes from a column, and the first that has
none comes from the heading above the mark. That one rule covers a row per mark, a row per review
and a grid either way round.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenhand.core.errors import BadFile
from evenhand.core.tabular.headings import heading_matches, heading_words
from evenhand.core.tabular.reader import TableRow, listed, quoted
from evenhand.core.tabular.table import (
    NO_COLUMN,
    HeadedTable,
    find_by_name,
    header_candidates,
    split_at_header,
)
from judging.scoresheets import headings as vocabulary
from judging.scoresheets.cells import mostly_marks
from judging.scoresheets.options import ROLES, ReadOptions

ROLE_LABELS = {
    "judge": gettext_lazy("Judge"),
    "judge_name": gettext_lazy("Judge's name"),
    "project": gettext_lazy("Project"),
    "title": gettext_lazy("Title"),
    "track": gettext_lazy("Track"),
    "criterion": gettext_lazy("Criterion"),
}


@dataclass(frozen=True)
class ScoreColumns:
    judge: int | None
    project: int | None
    title: int | None
    track: int | None
    criterion: int | None
    judge_name: int | None
    scores: list[int]

    @property
    def is_grid(self) -> bool:
        return self.judge is None or self.project is None


def find_table(rows: list[TableRow], options: ReadOptions) -> HeadedTable:
    """Split the rows at the likeliest header, which may have a title or export details above it."""
    top = header_candidates(rows, options.header_row)
    usual_width = median_low(row.filled for row in top)
    return split_at_header(rows, max(top, key=lambda row: _header_score(row, usual_width, options)))


def guess_columns(table: HeadedTable, options: ReadOptions) -> ScoreColumns:
    """Return each role's column: as the organizer chose, or else as the headings make plain."""
    roles = {
        role: None
        if wanted.lower() == NO_COLUMN
        else find_by_name(wanted, table.headings, f"--{role}")
        for role in ROLES
        if (wanted := getattr(options, role))
    }
    scores = [
        find_by_name(wanted.strip(), table.headings, "--scores")
        for wanted in options.scores.split(",")
        if wanted.strip()
    ]

    def free(*patterns: str) -> Iterator[int]:
        for pattern in patterns:
            for column, heading in enumerate(table.headings):
                taken = column in roles.values() or column in scores
                if not taken and heading_matches(heading, pattern) and _is_filled(table, column):
                    yield column

    for role in ("judge", "project"):
        roles.setdefault(role, next(free(*vocabulary.HEADINGS[role]), None))
    if roles["judge"] is None and roles["project"] is None and not options.project:
        labels = (column for column in free("id", "name|") if not _holds_marks(table, column))
        roles["project"] = next(labels, None)
    for role in ("title", "track", "criterion"):
        fitting = (c for c in free(*vocabulary.HEADINGS[role]) if _fits_role(table, c, role, roles))
        roles.setdefault(role, next(fitting, None))
    roles["judge_name"] = next(free(vocabulary.JUDGE_NAME, vocabulary.JUDGE), None)
    is_grid = roles["judge"] is None or roles["project"] is None
    scores = scores or _score_columns(table, list(free(".*")), is_grid=is_grid)
    return ScoreColumns(**roles, scores=list(dict.fromkeys(scores)))


def check_columns(table: HeadedTable, columns: ScoreColumns, options: ReadOptions) -> None:
    """Refuse a mapping that cannot give each mark its own judge and project."""
    problems = []
    missing = [role for role in ("judge", "project") if getattr(columns, role) is None]
    is_declared_grid = any(getattr(options, role) for role in missing)
    if len(missing) == 2 or (missing and not is_declared_grid and not _is_grid(table, columns)):
        wording = {
            "judge": _("No column is known to hold the judge. Name it with --judge."),
            "project": _("No column is known to hold the project. Name it with --project."),
        }
        problems += [wording[role] for role in missing]
    if not columns.scores:
        problems.append(_("No column is known to hold marks. Name them with --scores."))
    elif columns.criterion is not None and not missing and len(columns.scores) > 1:
        problems.append(_("With a row per mark, one column holds it. Name that with --scores."))
    used = [getattr(columns, role) for role in ROLES] + columns.scores
    problems += [
        _("Column {name} is chosen for two things.").format(name=quoted(heading))
        for column, heading in enumerate(table.headings)
        if used.count(column) > 1
    ]
    problems += [
        _("Several columns of marks are headed {name}. Rename them.").format(name=quoted(heading))
        for heading, count in Counter(table.headings[c] for c in columns.scores).items()
        if heading and count > 1
    ]
    if problems:
        found = _(
            "The headings were read from row {row}: {names}. If they are in another row, give it "
            "with --header-row; if the file has none, add a row such as judge,project,score."
        )
        names = listed(filter(None, table.headings))
        raise BadFile([*problems, found.format(row=table.header.number, names=names)])


def describe_columns(
    table: HeadedTable, columns: ScoreColumns, *, notes: Sequence[int] = ()
) -> list[str]:
    """Return the mapping in words, so that a wrong guess is seen."""
    if columns.judge is None:
        marks = _("Marks, a column per judge")
    elif columns.project is None:
        marks = _("Marks, a column per project")
    else:
        marks = _("Marks")
    used = {str(label): [getattr(columns, role)] for role, label in ROLE_LABELS.items()}
    used[marks] = columns.scores
    used[_("Private note")] = list(notes)
    taken = {column for group in used.values() for column in group}
    used[_("Not used")] = [
        c
        for c, text in enumerate(table.headings)
        if c not in taken and (text or _is_filled(table, c))
    ]
    return [
        f"{label}: {listed(table.label(column) for column in group)}"
        for label, group in used.items()
        if group and None not in group
    ]


def _header_score(row: TableRow, usual_width: int, options: ReadOptions) -> tuple[bool, int]:
    chosen = {heading_words(getattr(options, role)) for role in ROLES} - {""}
    texts = {heading_words(cell) for cell in row.cells if cell}
    patterns = ["|".join(vocabulary.HEADINGS[role]) for role in ("judge", "project")]
    known = sum(any(heading_matches(text, pattern) for text in texts) for pattern in patterns)
    # A grid's corner is often empty.
    is_wide = row.filled >= max(2, usual_width - 1)
    return is_wide or known == len(patterns), known + len(chosen & texts)


def _is_filled(table: HeadedTable, column: int) -> bool:
    # Microsoft Forms has an Email column even when it collects no addresses.
    return bool(set(table.sample(column)) - {"", "anonymous"})


def _holds_marks(table: HeadedTable, column: int) -> bool:
    return mostly_marks(table.sample(column))


def _fits_role(table: HeadedTable, column: int, role: str, roles: dict[str, int | None]) -> bool:
    if role == "title":
        return roles["project"] is not None and not _holds_marks(table, column)
    if role == "track":
        # "Category" is a track if a project keeps to one, and a criterion if it does not.
        if roles["project"] is None:
            return False
        needed = max(roles["project"], column)
        pairs = {
            (cells[roles["project"]], cells[column])
            for _number, cells in table.body
            if needed < len(cells) and cells[column]
        }
        return len(pairs) == len(dict(pairs)) or not heading_matches(
            table.headings[column], "category"
        )
    return True


def _score_columns(table: HeadedTable, free: list[int], *, is_grid: bool) -> list[int]:
    def headed(pattern: str) -> set[int]:
        return {column for column in free if heading_matches(table.headings[column], pattern)}

    numeric = {c for c in free if _holds_marks(table, c)} - headed(vocabulary.NEVER_MARKS)
    marks = numeric - headed(vocabulary.SUMMARY)
    # Alone, Max or Min is more likely a judge.
    if len(extremes := headed("min|max")) > 1:
        marks -= extremes
    if is_grid:
        marks = marks - headed("score|points") or marks
    else:
        # A column called "Score" is the whole review, whatever other numbers stand beside it.
        marks = marks & headed(vocabulary.SCORE) or marks
    return sorted(marks) or sorted(numeric)[:1]


def _is_grid(table: HeadedTable, columns: ScoreColumns) -> bool:
    """Return whether labels seldom repeat. If they do, the rows are reviews and not a grid."""
    keys = [c for c in (columns.judge, columns.project, columns.criterion) if c is not None]
    labels = [
        tuple(cells[column] for column in keys)
        for _number, cells in table.body
        if max(keys) < len(cells) and cells[keys[0]]
    ]
    return len(set(labels)) > 0.75 * len(labels)
