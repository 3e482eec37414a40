"""Reading of any file of scores or comparisons into what the engine can rank."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from evenhand.core.tabular.table import HeadedTable
from judging.engine import Criterion, Duel, Panel, Review, Tournament
from judging.report import Names
from judging.scoresheets.columns import describe_columns, find_table
from judging.scoresheets.comparisons import NO_LISTS, NameLists, read_preferences
from judging.scoresheets.dogfood import read_dogfood
from judging.scoresheets.dogfood_values import HIGHEST_MARK, LOWEST_MARK
from judging.scoresheets.fields import FileKind
from judging.scoresheets.layouts import GAVEL, FileLayout, known_layout, open_rows
from judging.scoresheets.options import SCORE_OPTIONS, TABLE_OPTIONS, ReadOptions
from judging.scoresheets.rubric import describe_rubric, read_weights
from judging.scoresheets.scores import read_scores
from submissions.duplicates import DuplicateCandidate, find_duplicates

# An opening brace, in any Unicode encoding. A comment or code fence above it is a fault in a JSON
# file, and is best reported as one.
JSON_START = re.compile(rb"[\s\x00\xef\xbb\xbf\xfe\xff]*+(?:(?://|#|```).*+\s*+)*+[\s\x00\[]*+\{")


@dataclass(frozen=True)
class ScoreSheet:
    name: str  # The event's, if the file gives it
    panel: Panel | Tournament
    names: Names
    reading: list[str]  # How the file was understood
    warnings: list[str]

    @property
    def is_pairwise(self) -> bool:
        return isinstance(self.panel, Tournament)


def read_sheet(data: bytes, options: ReadOptions, lists: NameLists = NO_LISTS) -> ScoreSheet:
    """Read a file, or raise BadFile if it leaves open what only the organizer can settle."""
    if is_json(data):
        return _from_dogfood(data, options)
    rows = open_rows(data, options.sheet)
    layout = known_layout(rows, options)
    if layout is None:
        return _from_table(find_table(rows, options), options)
    if layout.kind not in (FileKind.COMPARISONS, FileKind.RANKINGS):
        raise BadFile([_("{layout}. It holds no marks or comparisons.").format(layout=layout)])
    return _from_comparisons(layout, options, lists)


def is_json(data: bytes) -> bool:
    return JSON_START.match(data) is not None


def _from_comparisons(layout: FileLayout, options: ReadOptions, lists: NameLists) -> ScoreSheet:
    findings = Findings(
        options.skip_invalid, _unused_option_warnings(options, SCORE_OPTIONS, _("comparisons"))
    )
    read = read_preferences(layout, options, lists, findings)
    findings.raise_problems()
    if not read.votes:
        raise BadFile([_("The file has no comparison to rank by."), *findings.warnings])
    if layout.program == GAVEL:
        findings.warnings.append(
            _(
                "Gavel's ids normally follow the rows of the files that were uploaded to it, and "
                "are named so by --project-list and --judge-list. Check that on its admin page."
            )
        )
    tournament = Tournament(
        duels=[Duel(vote.judge, vote.winner, vote.loser, vote.weight) for vote in read.votes],
        projects=list(read.projects),
        tracks={key: row["track"] for key, row in read.projects.items() if row.get("track")},
    )
    titles = {key: row["title"] for key, row in read.projects.items() if row}
    if layout.kind == FileKind.RANKINGS:
        names = Names(projects={key: _("Table %s") % key for key in read.projects} | titles)
    else:
        judges = {key: row.get("name", "") for key, row in read.judges.items() if row}
        names = Names(projects=read.titles | titles, judges=read.judge_names | judges)
    counts = _("Comparisons: {votes:,}; projects: {projects:,}; judges: {judges:,}").format(
        votes=len(read.votes),
        projects=len(read.projects),
        judges=len({v.judge for v in read.votes}),
    )
    return ScoreSheet(
        "", tournament, names, [str(layout), *read.reading, counts], findings.warnings
    )


def _from_table(table: HeadedTable, options: ReadOptions) -> ScoreSheet:
    findings = Findings(options.skip_invalid)
    columns, found, rubric, reviews = read_scores(table, options, findings)
    findings.raise_problems()

    # The engine reports on the first of equally common scales, which must not hang on column order.
    criteria = sorted(rubric.values(), key=lambda criterion: (criterion.high, criterion.low))
    panel = Panel(criteria, reviews, found.projects, found.tracks)
    reading = [*describe_columns(table, columns), *_summary(panel)]
    if found.empty_cells:
        note = ngettext(
            "{count} empty cell is a review not given, never a zero",
            "{count} empty cells are reviews not given, never zeros",
            found.empty_cells,
        )
        reading.append(note.format(count=found.empty_cells))
    names = Names(projects=found.titles, judges=found.judge_names)
    return _score_sheet("", panel, names, reading, findings.warnings)


def _from_dogfood(data: bytes, options: ReadOptions) -> ScoreSheet:
    file = read_dogfood(data)
    warnings = file.warnings + _unused_option_warnings(options, TABLE_OPTIONS, _("a DOGFOOD file"))
    headed = dict.fromkeys(file.criteria)
    weights = read_weights(options.weights, headed, warnings) if headed else {}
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
            DuplicateCandidate(p.id, p.team, p.title, p.submitted_at) for p in file.projects
        ),
    )
    names = Names(
        projects={project.id: project.title for project in file.projects},
        judges={judge.id: judge.name for judge in file.judges},
        tracks={track.id: track.name for track in file.tracks},
    )
    return _score_sheet(file.event.name, panel, names, _summary(panel), warnings)


def _score_sheet(
    name: str, panel: Panel, names: Names, reading: list[str], warnings: list[str]
) -> ScoreSheet:
    if not panel.reviews:
        raise BadFile([_("The file has no complete review to rank by."), *warnings])
    return ScoreSheet(name, panel, names, reading, warnings)


def _unused_option_warnings(options: ReadOptions, names: Iterable[str], what: str) -> list[str]:
    warning = _("--{option} does not apply to {what}.")
    given = (option for option in names if getattr(options, option))
    return [warning.format(option=option.replace("_", "-"), what=what) for option in given]


def _summary(panel: Panel) -> list[str]:
    counts = _("Complete reviews: {reviews:,}; projects: {projects:,}; judges: {judges:,}").format(
        reviews=len(panel.reviews),
        projects=len(panel.projects),
        judges=len({review.judge for review in panel.reviews}),
    )
    return [describe_rubric(panel.criteria), counts]
