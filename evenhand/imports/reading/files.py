"""Reads any kind of file into a batch."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import tzinfo

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Findings, Question
from evenhand.core.tabular.headings import JUDGE, having, heading_matches, heading_words
from evenhand.core.tabular.mapping import MappedTable
from evenhand.core.tabular.reader import listed
from evenhand.core.text import fold
from evenhand.imports.batch import Batch
from evenhand.imports.options import ImportOptions
from evenhand.imports.reading.answers import AnswerReader
from evenhand.imports.reading.dogfood import dogfood_batch
from evenhand.imports.reading.people import read_judges, read_teams
from evenhand.imports.reading.projects import ProjectReader
from evenhand.imports.reading.reviews import read_comparisons, read_reviews
from judging.models import Rubric
from judging.scoresheets.dogfood import read_dogfood
from judging.scoresheets.fields import FileKind
from judging.scoresheets.headings import read_heading
from judging.scoresheets.layouts import JURY, UPLOADS, FileLayout, find_layout
from judging.scoresheets.source import SourceFile

# A sign-up sheet has names and addresses too, and must not make judges of the contestants.
ATTENDEE_HEADING = having(
    "(participant|attendee|hacker|student|presenter|author|submitter|member|team|registrant|ticket"
    rf"|school|major|graduation|shirt|mentor|advis[eo]r|assigned {JUDGE})s?|{JUDGE} \d+"
)


def read_file(
    source: SourceFile,
    options: ImportOptions,
    *,
    zone: tzinfo,
    prizes: Collection[str],
    answers: AnswerReader,
    rubrics: Iterable[Rubric],
) -> Batch:
    """Return the file's rows, read with the event's time zone, prizes, questions and rubrics."""
    if source.document:
        return dogfood_batch(read_dogfood(source.document), skip_invalid=options.skip_invalid)
    layout = layout_of(source, options, answers)
    findings = Findings(options.skip_invalid, [*source.warnings], size=len(layout.table.body))
    batch = Batch(findings=findings, reading=[str(layout)])
    if layout.program and not (layout.has_headings or options.kind in UPLOADS):
        warning = _("The file has no headings, and is read as an upload to {program}: {names}.")
        names = ", ".join(layout.table.headings)
        findings.warnings.append(warning.format(program=layout.program, names=names))
    if layout.kind in (FileKind.COMPARISONS, FileKind.RANKINGS):
        read_comparisons(layout, options, source.lists, batch, zone)
    elif any(source.lists):
        raise BadFile([_("--project-list and --judge-list go only with comparisons.")])
    elif layout.kind == FileKind.SCORES:
        read_reviews(layout.table, _with_known_criteria(layout, options, rubrics), batch)
    else:
        listing = layout.map_columns(options)
        if layout.kind == FileKind.PROJECTS:
            answers.match(listing, options.columns)
        batch.reading += listing.describe()
        batch.unused_columns = list(filter(heading_words, listing.unused()))
        if layout.kind == FileKind.PROJECTS:
            reader = ProjectReader(listing, layout.program, batch, options.repeats, answers)
            reader.read(zone=zone, prizes=[*prizes, *options.prizes])
        elif layout.kind == FileKind.TEAMS:
            read_teams(listing, batch)
        else:
            # What Jury calls a judge's track is a sponsor's challenge, and so a prize here.
            batch.tracks_may_be_prizes = layout.program == JURY
            if not (layout.program or options.kind):
                _check_for_attendees(listing, findings)
            read_judges(listing, batch)
    return batch


def layout_of(source: SourceFile, options: ImportOptions, answers: AnswerReader) -> FileLayout:
    layout = find_layout(source.rows, options, options.kind)
    if (
        answers.questions
        and layout.kind == FileKind.SCORES
        and not (options.kind or options.scores)
    ):
        # Amounts and durations beside a title look much like marks.
        marks = layout.map_columns(options).groups.get("scores", [])
        if marks and all(answers.is_question(layout.table.headings[each]) for each in marks):
            layout = find_layout(source.rows, options, FileKind.PROJECTS)
    return layout


def _with_known_criteria(
    layout: FileLayout, options: ImportOptions, rubrics: Iterable[Rubric]
) -> ImportOptions:
    """Take columns for marks, whatever their values suggest, if they name a round's criteria."""
    columns = {fold(read_heading(h).name): n for n, h in enumerate(layout.table.headings)}
    for rubric in () if options.scores else rubrics:
        names = {fold(criterion.label) for criterion in rubric.criteria if criterion.counts}
        if len(names) > 1 and names <= columns.keys():
            guessed = set(layout.map_columns(options).groups.get("scores", []))
            if (marks := guessed | {columns[name] for name in names}) != guessed:
                return replace(options, scores=",".join(f"#{n + 1}" for n in sorted(marks)))
    return options


def _check_for_attendees(listing: MappedTable, findings: Findings) -> None:
    headings = listing.table.headings
    if any(heading_matches(headings[c], having(JUDGE)) for c in listing.columns.values()):
        return
    if doubtful := [heading for heading in headings if heading_matches(heading, ATTENDEE_HEADING)]:
        text = _("With {names}, this may be a list of attendees. What is it?")
        kinds = (FileKind.PROJECTS, FileKind.TEAMS, FileKind.JUDGES)
        answers = {str(kind.label): {"kind": kind.value} for kind in kinds}
        raise Question(text.format(names=listed(doubtful)), answers)
    if listing.columns.keys().isdisjoint({"tracks", "capacity"}):
        note = _("Nothing in the headings says that these people are judges. They become judges.")
        findings.warnings.append(note)
