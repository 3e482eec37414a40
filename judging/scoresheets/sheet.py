"""Reading of any file of scores or comparisons into what the engine can rank."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings
from judging.engine import Criterion, Duel, Panel, Review, Tournament
from judging.report import Names
from judging.scoresheets.comparisons import read_preferences
from judging.scoresheets.dogfood import read_dogfood
from judging.scoresheets.dogfood_values import HIGHEST_MARK, LOWEST_MARK
from judging.scoresheets.fields import FileKind
from judging.scoresheets.layouts import GAVEL, FileLayout, known_layout
from judging.scoresheets.options import SCORE_OPTIONS, ReadOptions
from judging.scoresheets.rubric import describe_rubric, read_weights
from judging.scoresheets.scores import read_scores
from judging.scoresheets.shapes import find_table
from judging.scoresheets.source import NameLists, SourceFile
from submissions.duplicates import DuplicateCandidate, find_duplicates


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


def sheet_layout(source: SourceFile, options: ReadOptions) -> FileLayout:
    known = known_layout(source.rows, options)
    return known or FileLayout("", FileKind.SCORES, find_table(source.rows, options))


def read_sheet(source: SourceFile, options: ReadOptions) -> ScoreSheet:
    """Read a file, or raise BadFile if it leaves open what only the organizer can settle."""
    if source.document:
        return _from_dogfood(source.document, options)
    layout, findings = (
        sheet_layout(source, options),
        Findings(options.skip_invalid, [*source.warnings]),
    )
    if layout.kind == FileKind.SCORES:
        return _from_table(layout, options, findings)
    if layout.kind not in (FileKind.COMPARISONS, FileKind.RANKINGS):
        raise BadFile([_("{layout}. It holds no marks or comparisons.").format(layout=layout)])
    return _from_comparisons(layout, options, source.lists, findings)


def _from_comparisons(
    layout: FileLayout, options: ReadOptions, lists: NameLists, findings: Findings
) -> ScoreSheet:
    findings.warnings += _unused_option_warnings(options, SCORE_OPTIONS, _("comparisons"))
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


def _from_table(layout: FileLayout, options: ReadOptions, findings: Findings) -> ScoreSheet:
    columns, found, rubric, reviews, reading, _directed, points = read_scores(
        layout.table, options, findings
    )
    findings.raise_problems()
    # The engine reports on the first of equally common scales, which must not hang on column order.
    criteria = list(rubric.values())
    if not columns.is_own_export:
        criteria.sort(key=lambda criterion: (criterion.high, criterion.low))
    panel = Panel(criteria, reviews, found.projects, found.tracks, found.duplicates, points)
    names = Names(projects=found.titles, judges=found.judge_names)
    return _score_sheet("", panel, names, reading, findings.warnings)


def _from_dogfood(data: bytes, options: ReadOptions) -> ScoreSheet:
    file = read_dogfood(data)
    unused = [name for name in ReadOptions.declared() if name != "weights"]
    warnings = file.warnings + _unused_option_warnings(options, unused, _("a DOGFOOD file"))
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
    return _score_sheet(file.event.name, panel, names, [describe_rubric(panel.criteria)], warnings)


def _score_sheet(
    name: str, panel: Panel, names: Names, reading: list[str], warnings: list[str]
) -> ScoreSheet:
    if not panel.reviews:
        raise BadFile([_("The file has no complete review to rank by."), *warnings])
    counts = _("Complete reviews: {reviews:,}; projects: {projects:,}; judges: {judges:,}").format(
        reviews=len(panel.reviews),
        projects=len(panel.projects),
        judges=len({review.judge for review in panel.reviews}),
    )
    return ScoreSheet(name, panel, names, [*reading, counts], warnings)


def _unused_option_warnings(options: ReadOptions, names: Iterable[str], what: str) -> list[str]:
    warning = _("--{option} does not apply to {what}.")
    given = (option for option in names if getattr(options, option))
    return [warning.format(option=option.replace("_", "-"), what=what) for option in given]
