"""Score sheets and comparisons: what judges said, with the judges and projects that they name."""

import math
import re
from datetime import UTC, tzinfo

from django.utils.text import capfirst, slugify
from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.dates import parse_dates
from evenhand.imports.batch import (
    Batch,
    ImportedComparison,
    ImportedPerson,
    ImportedProject,
    ImportedReview,
)
from evenhand.imports.options import Options
from evenhand.imports.reading.people import judge_from
from evenhand.imports.reading.projects import table_of
from evenhand.imports.reading.values import Faulty, address, identifier, short_text
from judging import engine
from judging.models import Criterion
from judging.scoresheets.columns import HeadedTable, describe
from judging.scoresheets.comparisons import Lists, read_preferences
from judging.scoresheets.fields import Cells, Kind
from judging.scoresheets.headings import KEY, read_heading, says
from judging.scoresheets.layouts import GAVEL, FileLayout
from judging.scoresheets.rubric import USUAL_CEILINGS
from judging.scoresheets.scores import SheetScores, read_scores
from judging.services.reviews import MAX_COMMENT

CONFLICT = re.compile(r"coi|conflict( of interest)?|recused?", re.IGNORECASE)
IDENTIFIES = rf"(.* )?{KEY}"


def read_reviews(table: HeadedTable, options: Options, batch: Batch) -> None:
    scores = read_scores(table, options, batch.findings)
    columns, found = scores.columns, scores.found
    judge_heading, project_heading = (
        "" if column is None else table.headings[column]
        for column in (columns.judge, columns.project)
    )
    try:
        judges = {
            key: _judge(key, judge_heading, found.judge_names.get(key, ""))
            for key in dict.fromkeys(entry.judge for entry in found.entries)
        }
        projects = {
            key: _project(
                key, project_heading, found.titles.get(key, ""), found.tracks.get(key, "")
            )
            for key in found.projects
        }
        batch.states_scales = bool(options.scale) or any(
            read_heading(h).scale for h in scores.rubric
        )
        criteria = _criteria(list(scores.rubric.values()), is_stated=batch.states_scales)
    except Faulty as fault:
        raise BadFile([capfirst(str(fault))]) from None
    comments, noted = _comments(table, scores)
    batch.reading += describe(table, columns, notes=noted)
    batch.judges, batch.projects = list(judges.values()), list(projects.values())
    batch.criteria = list(criteria.values())
    batch.reviews = [
        ImportedReview(
            judges[review.judge],
            projects[review.project],
            {criteria[name].key: _plain(mark) for name, mark in review.marks.items()},
            comments.get((review.judge, review.project)),
        )
        for review in scores.reviews
    ]
    declared = {(e.judge, e.project): None for e in found.entries if CONFLICT.fullmatch(e.text)}
    batch.conflicts = [(judges[judge], projects[project]) for judge, project in declared]


def read_comparisons(
    layout: FileLayout, options: Options, lists: Lists, batch: Batch, zone: tzinfo
) -> None:
    read = read_preferences(layout, options, lists, batch.findings)
    is_gavel, batch.holds_lists = layout.program == GAVEL, layout.kind == Kind.RANKINGS
    heading = "table" if batch.holds_lists else ""

    def judge(key: str, known: Cells) -> ImportedPerson:
        row = judge_from(known) if known else _judge(key, "", read.judge_names.get(key, ""))
        row.is_mention, row.tracks = not row.email, None
        row.position = _position(key) if is_gavel and not known else 0
        return row

    def project(key: str, known: Cells) -> ImportedProject:
        if known:
            table = table_of(known["table"]) if "table" in known else None
            title, own_id = short_text(known["title"]), identifier(known.get("id", ""))
            return ImportedProject(id=own_id, title=title, table=table)
        row = _project(key, heading, read.titles.get(key, ""), "")
        row.position = _position(key) if is_gavel else 0
        return row

    try:
        judges = {key: judge(key, known) for key, known in read.judges.items()}
        projects = {key: project(key, known) for key, known in read.projects.items()}
    except Faulty as fault:
        raise BadFile([capfirst(str(fault))]) from None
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
        batch.numbered = {row: key for rows in (projects, judges) for key, row in rows.items()}


def _position(key: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", key):
        raise Faulty(_("Gavel's ids are numbers from 1, and {key} is not.").format(key=key[:60]))
    return int(key)


def _judge(key: str, heading: str, name: str) -> ImportedPerson:
    row = ImportedPerson(name=short_text(name), is_mention=True)
    if "@" in key:
        row.email = address(key)
    elif says(heading, IDENTIFIES) or (name and re.fullmatch(r"[a-z0-9_-]+", key)):
        row.id = identifier(key)
    else:
        row.name = short_text(key)
    return row


def _project(key: str, heading: str, title: str, track: str) -> ImportedProject:
    row = ImportedProject(title=short_text(title), track=short_text(track), is_mention=True)
    if says(heading, r".*\b(table|booth)\b.*") or re.match(r"(?i)table\s+\w{1,5}$", key):
        row.table = table_of(key)
    elif title or says(heading, IDENTIFIES):
        row.id = identifier(key)
    else:
        row.title = short_text(key)
    return row


def _criteria(read: list[engine.Criterion], *, is_stated: bool) -> dict[str, Criterion]:
    """From each name in the sheet to a criterion that judges could go on using."""
    criteria: dict[str, Criterion] = {}
    for place, criterion in enumerate(read, start=1):
        key = slugify(criterion.key)[:40]
        if not key or key in {other.key for other in criteria.values()}:
            key = f"{key or 'criterion'}-{place}"
        high = math.ceil(criterion.high)
        if not is_stated:
            high = next((usual for usual in USUAL_CEILINGS if usual >= high), high)
        label, low = capfirst(short_text(criterion.key)), math.floor(criterion.low)
        criteria[criterion.key] = Criterion(key, label, weight=criterion.weight, low=low, high=high)
    return criteria


def _plain(mark: float) -> float:
    return int(mark) if mark.is_integer() else mark


def _comments(
    table: HeadedTable, scores: SheetScores
) -> tuple[dict[tuple[str, str], str], list[int]]:
    """All that each judge wrote about each project, and the columns that it came from."""
    noted = [
        c
        for c, text in enumerate(table.headings)
        if says(text, "(.* )?(comments?|notes?|feedback)")
    ]
    if scores.columns.is_grid or not noted:
        return {}, []
    rows, said = dict(table.body), dict[tuple[str, str], dict[str, None]]()
    for entry in scores.found.entries:
        cells = rows[entry.row]
        texts = (cells[column] for column in noted if column < len(cells) and cells[column])
        said.setdefault((entry.judge, entry.project), {}).update(dict.fromkeys(texts))
    return {pair: "\n\n".join(texts)[:MAX_COMMENT] for pair, texts in said.items()}, noted
