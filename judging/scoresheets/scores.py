"""Reading of a table of marks into reviews. What is left open goes to the findings."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Answer, Findings, Question
from evenhand.core.tabular.reader import listed
from evenhand.core.tabular.table import HeadedTable
from judging.engine import Criterion, Review
from judging.scoresheets.cells import read_marks
from judging.scoresheets.columns import ScoreColumns, guess_columns
from judging.scoresheets.headings import HIGH, LOW, UNCLEAR, best_end, read_heading
from judging.scoresheets.mark_cells import MarkCell, MarkCells, read_mark_cells
from judging.scoresheets.options import ReadOptions, parse_per_criterion
from judging.scoresheets.reviews import Meanings, gather_reviews
from judging.scoresheets.rubric import describe_rubric, read_rubric


class SheetScores(NamedTuple):
    columns: ScoreColumns
    found: MarkCells
    rubric: dict[str, Criterion]  # By heading.
    reviews: list[Review]
    reading: list[str]
    directed: set[str]  # The criteria of which it is said which end is best.
    points: bool


def read_scores(table: HeadedTable, options: ReadOptions, findings: Findings) -> SheetScores:
    columns = guess_columns(table, options)
    columns.raise_question()
    findings.warnings += columns.warnings
    found, reading = read_mark_cells(columns, findings), columns.describe()
    meanings = read_marks({cell.text for cell in found.marks})
    # An empty cell of a grid is a project that the judge was not given.
    cells = [cell for cell in found.marks if cell.text or not columns.is_grid]
    if gaps := len(found.marks) - len(cells):
        reading.append(_("Empty cells, which are reviews not given and never zeros: %d") % gaps)
    cells = _without_filler(cells, meanings, columns, options, findings)
    marks: dict[str, list[float]] = {cell.criterion: [] for cell in cells}
    for cell in cells:
        if isinstance(mark := meanings[cell.text], float):
            marks[cell.criterion].append(mark)
    rubric = read_rubric(marks, columns, options, findings) if marks else {}
    is_own = columns.is_own_export  # A review on an earlier rubric counts with the marks it has.
    reviews = list(
        gather_reviews(cells, meanings, rubric, options.repeats, findings, partial=is_own)
    )
    best = _best_ends(cells, rubric, columns, options)
    if turned := [key for key, end in best.items() if end == LOW]:
        rubric = {h: replace(c, lower_is_better=c.key in turned) for h, c in rubric.items()}
        warning = _("Lower is better for {names}, so those marks are turned round on their scale.")
        findings.warnings.append(warning.format(names=listed(turned)))
    points = any(read_heading(heading).points for heading in rubric)
    reading.append(describe_rubric(list(rubric.values()), points=points))
    directed = {key for key, end in best.items() if end}
    return SheetScores(
        columns, replace(found, marks=cells), rubric, reviews, reading, directed, points
    )


def _without_filler(
    cells: list[MarkCell],
    meanings: Meanings,
    columns: ScoreColumns,
    options: ReadOptions,
    findings: Findings,
) -> list[MarkCell]:
    """Leave out reviews of nothing but zeros, if those stand for gaps. Ask if they may."""
    if options.zeros == "marks" or columns.is_own_export or 0.0 not in meanings.values():
        return cells
    reviews = defaultdict(list)
    for cell in cells:
        if isinstance(mark := meanings[cell.text], float):
            reviews[cell.judge, cell.project].append(mark)
    zeros = {pair for pair, marks in reviews.items() if not any(marks)}
    means = [sum(marks) / len(marks) for marks in reviews.values() if any(marks)]
    if not options.zeros:
        scales = [options.scale, *(columns.table.headings[column] for column in columns.scores)]
        is_on_scale = any((read_heading(text).scale or [1])[0] <= 0 for text in scales)
        if is_on_scale or len(means) < 3 or min(means) < 0 or max(means) <= 1:
            return cells
        # On a scale that really starts at 0, the marks just above it are in use too.
        if len(zeros) <= 2 * sum(mean <= max(means) / 4 for mean in means):
            return cells
        if not columns.is_grid or len(zeros) < len(means):
            text = _("{count} of {total} reviews are all zeros, as in row {row}. What are they?")
            row = next(cell.row for cell in cells if (cell.judge, cell.project) in zeros)
            answers: dict[str, Answer] = {
                _("Reviews that were not given"): {"zeros": "gaps"},
                _("Real marks"): {"zeros": "marks"},
            }
            raise Question(text.format(count=len(zeros), total=len(reviews), row=row), answers)
    warning = _("{count} reviews of only zeros are read as not given. --zeros marks counts them.")
    findings.warnings += [warning.format(count=len(zeros))] if zeros else []
    return [cell for cell in cells if (cell.judge, cell.project) not in zeros]


def _best_ends(
    cells: list[MarkCell], rubric: dict[str, Criterion], columns: ScoreColumns, options: ReadOptions
) -> dict[str, str]:
    """Return each criterion's best end, or "" if nothing is said. Ask if that leaves a doubt."""
    keys = [criterion.key for criterion in rubric.values()]
    chosen = parse_per_criterion(options.best.lower(), keys, "--best")
    if wrong := set(chosen.values()) - {HIGH, LOW}:
        raise BadFile([_("--best: {value} is neither high nor low.").format(value=listed(wrong))])
    texts, by_judge = defaultdict(set), defaultdict(list)
    for cell in cells:
        texts[cell.criterion].add(cell.text)
        by_judge[cell.judge, cell.criterion].append(cell.text)
    # Judges who all give each of 1, 2, 3 … once have most likely put the projects in order.
    are_places = len(cells) >= 8 and all(
        len(given) > 2 and set(given) == set(map(str, range(1, len(given) + 1)))
        for given in by_judge.values()
    )
    above = columns.table.headings[columns.scores[0]]
    shared = read_heading(above).best if columns.is_grid or "criterion" in columns.columns else ""
    ends = {
        criterion.key: chosen.get(criterion.key)
        or read_heading(heading).best
        or shared
        or best_end("; ".join(text for text in texts[heading] if not text[-1:].isdigit()))
        or (UNCLEAR if are_places else "")
        for heading, criterion in rubric.items()
    }
    turned = [key for key in keys if ends[key] == LOW]
    # If one heading says that 1 is best, that may or may not go for those that say nothing.
    open_ends = {UNCLEAR, ""} if turned and not chosen else {UNCLEAR}
    if unclear := [key for key in keys if ends[key] in open_ends]:
        text = _("It is not clear which end of the scale is best for {names} ({values} …).")
        values = listed(dict.fromkeys(cell.text for cell in cells[:3]))
        answers: dict[str, Answer] = {
            label: {"best": ",".join(f"#{keys.index(key) + 1}={end}" for key in unclear)}
            for label, end in [(_("Higher is better"), HIGH), (_("Lower is better"), LOW)]
        }
        raise Question(text.format(names=listed(unclear), values=values), answers)
    return ends
