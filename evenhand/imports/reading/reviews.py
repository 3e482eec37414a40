"""Reads score sheets and comparisons, with the judges and projects that they name."""

import math
import re
from collections import defaultdict
from datetime import UTC, tzinfo

from django.utils.text import capfirst, slugify
from django.utils.translation import gettext as _

from evenhand.core.tabular.dates import parse_dates
from evenhand.core.tabular.headings import KEY, heading_matches
from evenhand.core.tabular.mapping import Cells
from evenhand.core.tabular.table import HeadedTable
from evenhand.core.text import fold
from evenhand.imports.batch import (
    Batch,
    ImportedComparison,
    ImportedPerson,
    ImportedProject,
    ImportedReview,
)
from evenhand.imports.options import ImportOptions
from evenhand.imports.reading.people import read_judge
from evenhand.imports.reading.projects import MAX_TITLE, clean_table
from evenhand.imports.reading.values import InvalidRow, clean_email, clean_id, clean_line
from judging.models import Criterion
from judging.models.criteria import plain_number
from judging.scoresheets.comparisons import read_preferences
from judging.scoresheets.fields import FileKind
from judging.scoresheets.headings import read_heading
from judging.scoresheets.layouts import GAVEL, FileLayout
from judging.scoresheets.rubric import USUAL_CEILINGS
from judging.scoresheets.scores import SheetScores, read_scores
from judging.scoresheets.source import NameLists
from judging.services.reviews import MAX_COMMENT

CONFLICT = re.compile(r"coi|conflict( of interest)?|recused?", re.IGNORECASE)
USUAL_STEPS = (1, 0.5, 0.25, 0.1)
ID_HEADING = rf"(.* )?{KEY}|id .*"


def read_reviews(table: HeadedTable, options: ImportOptions, batch: Batch) -> None:
    sheet = read_scores(table, options, batch.findings)
    columns, found, rubric, reviews, reading, directed, batch.points = sheet
    titles, tracks, headings = found.titles, found.tracks, columns.table.headings
    judge_heading, project_heading = (
        headings[columns.columns[role]] if role in columns.columns else ""
        for role in ("judge", "project")
    )
    comments = defaultdict[tuple[str, str], dict[str, None]](dict)
    for cell in found.marks:
        comments[cell.judge, cell.project].update(dict.fromkeys(filter(None, cell.notes)))
    judges = {
        key: _mentioned_judge(key, judge_heading, found.judge_names.get(key, ""))
        for key in dict.fromkeys(entry.judge for entry in found.marks)
    }
    projects = {
        key: _mentioned_project(key, project_heading, titles.get(key, ""), tracks.get(key, ""))
        for key in found.projects
    }
    batch.has_scales = bool(options.scale) or any(read_heading(h).scale for h in rubric)
    criteria = _criteria(sheet, is_stated=batch.has_scales)
    batch.undirected = {c.key for name, c in criteria.items() if name not in directed}
    if columns.is_own_export and "comment" in headings:
        items = headings[headings.index("comment") + 1 : headings.index("score")]
        batch.uncounted = [read_heading(each).name for each in items if each not in rubric]
    other_cells = _other_cells(sheet, first=options.repeats == "first")
    batch.reading += reading
    batch.judges, batch.projects = list(judges.values()), list(projects.values())
    batch.criteria = list(criteria.values())
    batch.reviews = [
        ImportedReview(
            judges[review.judge],
            projects[review.project],
            {criteria[name].key: plain_number(mark) for name, mark in review.marks.items()},
            "\n\n".join(comments[review.judge, review.project])[:MAX_COMMENT],
            other_cells.get((review.judge, review.project), {}),
        )
        for review in reviews
    ]
    declared = {(e.judge, e.project): None for e in found.marks if CONFLICT.fullmatch(e.text)}
    batch.conflicts = [(judges[judge], projects[project]) for judge, project in declared]


def read_comparisons(
    layout: FileLayout, options: ImportOptions, lists: NameLists, batch: Batch, zone: tzinfo
) -> None:
    read = read_preferences(layout, options, lists, batch.findings)
    is_gavel, batch.is_ranked_lists = layout.program == GAVEL, layout.kind == FileKind.RANKINGS
    heading = "table" if batch.is_ranked_lists else ""

    def judge(key: str, known: Cells) -> ImportedPerson:
        row = (
            read_judge(known) if known else _mentioned_judge(key, "", read.judge_names.get(key, ""))
        )
        row.is_mention, row.tracks = not row.email, None
        row.position = _position(key) if is_gavel and not known else 0
        return row

    def project(key: str, known: Cells) -> ImportedProject:
        if known:
            table = clean_table(known["table"]) if "table" in known else None
            title, own_id = clean_line(known["title"], MAX_TITLE), clean_id(known.get("id", ""))
            return ImportedProject(id=own_id, title=title, table=table)
        row = _mentioned_project(key, heading, read.titles.get(key, ""), "")
        row.position = _position(key) if is_gavel else 0
        return row

    judges = {key: judge(key, known) for key, known in read.judges.items()}
    projects = {key: project(key, known) for key, known in read.projects.items()}
    # Gavel keeps its times in UTC.
    times = {vote.time for vote in read.votes}
    moments = parse_dates(times, UTC if is_gavel else zone, batch.findings.warnings)
    batch.reading += read.reading
    batch.judges, batch.projects = list(judges.values()), list(projects.values())
    batch.comparisons = [
        ImportedComparison(
            judges[v.judge], projects[v.winner], projects[v.loser], v.weight, moments.get(v.time)
        )
        for v in read.votes
    ]
    if is_gavel:
        batch.gavel_ids = {row: key for rows in (projects, judges) for key, row in rows.items()}


def _position(key: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", key):
        raise InvalidRow(
            _("Gavel's ids are numbers from 1, and {key} is not.").format(key=key[:60])
        )
    return int(key)


def _mentioned_judge(key: str, heading: str, name: str) -> ImportedPerson:
    row = ImportedPerson(name=clean_line(name), is_mention=True)
    if "@" in key:
        row.email = clean_email(key)
    elif heading_matches(heading, ID_HEADING) or (name and re.fullmatch(r"[a-z0-9_-]+", key)):
        row.id = clean_id(key)
    else:
        row.name = clean_line(key)
    return row


def _mentioned_project(key: str, heading: str, title: str, track: str) -> ImportedProject:
    row = ImportedProject(is_mention=True)
    row.title, row.track = clean_line(title, MAX_TITLE), clean_line(track)
    if heading_matches(heading, r".*\b(table|booth)\b.*") or re.match(r"(?i)table\s+\w{1,5}$", key):
        row.table = clean_table(key)
    elif title or heading_matches(heading, ID_HEADING):
        row.id = clean_id(key)
    else:
        row.title = clean_line(key, MAX_TITLE)
    return row


def _criteria(sheet: SheetScores, *, is_stated: bool) -> dict[str, Criterion]:
    """Return a rubric's criterion for each name in the sheet."""
    criteria: dict[str, Criterion] = {}
    for place, (heading, read) in enumerate(sheet.rubric.items(), start=1):
        key = slugify(read.key)[:40]
        if not key or key in {other.key for other in criteria.values()}:
            key = f"{key or 'criterion'}-{place}"
        low, high, step = read.low, read.high, read_heading(heading).step
        if not step:
            low, high = math.floor(low), math.ceil(high)
            step = _step_of({review.marks.get(read.key, 0) for review in sheet.reviews})
        if not is_stated:
            high = next((usual for usual in USUAL_CEILINGS if usual >= high), high)
        criteria[read.key] = Criterion(
            key,
            capfirst(clean_line(read.key)),
            weight=read.weight,
            low=low,
            high=high,
            step=step,
            lower_is_better=read.lower_is_better,
        )
    return criteria


def _step_of(marks: set[float]) -> float:
    """Return the longest usual step on which all the marks lie, or else 1."""
    fitting = (step for step in USUAL_STEPS if not any(plain_number(m / step) % 1 for m in marks))
    return next(fitting, 1)


def _other_cells(sheet: SheetScores, *, first: bool) -> dict[tuple[str, str], dict[str, str]]:
    """Return the rest of each review's row. Of several rows, the last counts, or the `first`."""
    columns = sheet.columns
    if columns.is_grid:
        return {}
    names = {
        column: fold(read_heading(heading).name)
        for column, heading in enumerate(columns.table.headings)
        if heading not in sheet.rubric and column not in columns.columns.values()
        # A private note is no answer to a question of that name, which the team may read.
        if not (columns.is_own_export and heading == "comment")
    }
    rows, found = dict(columns.table.body), defaultdict[tuple[str, str], dict[str, str]](dict)
    for row, judge, project in sorted(
        {(c.row, c.judge, c.project) for c in sheet.found.marks}, reverse=first
    ):
        found[judge, project] |= {
            names[n]: text for n, text in enumerate(rows[row]) if text and n in names
        }
    return found
