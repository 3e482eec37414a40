"""Any file of scores, read into a panel that the engine can rank."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenhand.core.errors import BadFile
from evenhand.core.tables import read_table
from judging.engine import Criterion, Panel, Review
from judging.report import Names
from judging.sheets.cells import read_marks
from judging.sheets.choices import TABLE_CHOICES, Choices
from judging.sheets.columns import Table, check_columns, describe, find_table, guess_columns
from judging.sheets.dogfood import HIGHEST_MARK, LOWEST_MARK, read_dogfood
from judging.sheets.entries import read_entries
from judging.sheets.findings import Findings
from judging.sheets.reviews import gather_reviews
from judging.sheets.rubric import describe_rubric, read_rubric, read_weights
from submissions.duplicates import Entry, find_duplicates

# An opening brace, in any Unicode encoding. A comment or code fence above it is a fault in a JSON
# file, and is best reported as one.
JSON_START = re.compile(rb"[\s\x00\xef\xbb\xbf\xfe\xff]*+(?:(?://|#|```).*+\s*+)*+[\s\x00\[]*+\{")


@dataclass(frozen=True)
class Sheet:
    name: str  # The event's, if the file gives it
    panel: Panel
    names: Names
    reading: list[str]  # How the file was understood
    warnings: list[str]


def read_sheet(data: bytes, choices: Choices) -> Sheet:
    """Raises BadFile when the file leaves open something that only the organizer can settle."""
    sheet = _from_event(data, choices) if is_json(data) else _from_table(data, choices)
    if not sheet.panel.reviews:
        raise BadFile([_("The file has no complete review to rank by."), *sheet.warnings])
    return sheet


def is_json(data: bytes) -> bool:
    return JSON_START.match(data) is not None


def open_table(data: bytes, choices: Choices) -> Table:
    return find_table(read_table(data, sheet=choices.sheet), choices)


def _from_table(data: bytes, choices: Choices) -> Sheet:
    table = open_table(data, choices)
    columns = guess_columns(table, choices)
    check_columns(table, columns, choices)
    findings = Findings(choices.skip_invalid)
    found = read_entries(table, columns, findings)
    meanings = read_marks({entry.text for entry in found.entries})
    marks: dict[str, list[float]] = {}
    for entry in found.entries:
        if isinstance(mark := meanings[entry.text], float):
            marks.setdefault(entry.criterion, []).append(mark)
        elif entry.criterion not in marks:
            marks[entry.criterion] = []
    rubric = read_rubric(marks, choices, findings) if marks else {}
    reviews = list(gather_reviews(found.entries, meanings, rubric, choices.repeats, findings))
    findings.raise_problems()

    # The engine reports on the first of equally common scales, which must not hang on column order.
    criteria = sorted(rubric.values(), key=lambda criterion: (criterion.high, criterion.low))
    panel = Panel(criteria, reviews, found.projects, found.tracks)
    reading = [*describe(table, columns), *_summary(panel)]
    if found.empty_cells:
        note = ngettext(
            "{count} empty cell is a review not given, never a zero",
            "{count} empty cells are reviews not given, never zeros",
            found.empty_cells,
        )
        reading.append(note.format(count=found.empty_cells))
    names = Names(projects=found.titles, judges=found.judge_names)
    return Sheet("", panel, names, reading, findings.warnings)


def _from_event(data: bytes, choices: Choices) -> Sheet:
    file = read_dogfood(data)
    warnings = file.warnings + [
        _("--{option} does not apply to a DOGFOOD file.").format(option=option.replace("_", "-"))
        for option in TABLE_CHOICES
        if getattr(choices, option)
    ]
    headed = dict.fromkeys(file.criteria)
    weights = read_weights(choices.weights, headed, warnings) if headed else {}
    panel = Panel(
        criteria=[Criterion(key, weights[key], LOWEST_MARK, HIGHEST_MARK) for key in weights],
        reviews=[
            Review(score.judge, score.project, score.criteria)
            for score in file.scores
            if len(score.criteria) == len(file.criteria) > 0
        ],
        projects=[project.id for project in file.projects],
        tracks={project.id: project.track for project in file.projects},
        duplicates=find_duplicates(
            Entry(p.id, p.team, p.title, p.repo_url, p.submitted_at) for p in file.projects
        ),
    )
    names = Names(
        projects={project.id: project.title for project in file.projects},
        judges={judge.id: judge.name for judge in file.judges},
        tracks={track.id: track.name for track in file.tracks},
    )
    return Sheet(file.event.name, panel, names, _summary(panel), warnings)


def _summary(panel: Panel) -> list[str]:
    counts = _("Complete reviews: {reviews:,}; projects: {projects:,}; judges: {judges:,}").format(
        reviews=len(panel.reviews),
        projects=len(panel.projects),
        judges=len({review.judge for review in panel.reviews}),
    )
    return [describe_rubric(panel.criteria), counts]
