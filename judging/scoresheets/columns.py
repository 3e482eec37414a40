"""What each column of a score sheet is for, or else the question that would settle it.

A mark has a judge, a project and a criterion. Each comes from a column, and the first that has
none comes from the heading above the mark. That one rule covers a row per mark, a row per review
and a grid either way round.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import Answer, is_much
from evenhand.core.tabular.headings import JUDGE, having, heading_matches
from evenhand.core.tabular.mapping import MappedTable
from evenhand.core.tabular.reader import TableRow, listed, quoted
from evenhand.core.tabular.table import NO_COLUMN, HeadedTable, find_by_name
from evenhand.core.text import fold
from judging.scoresheets.cells import mostly_marks
from judging.scoresheets.evidence import SUMMARY, VERDICT, Evidence
from judging.scoresheets.fields import CRITERION, DIVISION, FIELDS, FileKind
from judging.scoresheets.headings import EXPORTED
from judging.scoresheets.options import ReadOptions

ROWS_WEIGHED, MAX_GROUPS = 3000, 50
KEYS = ("judge", "division", "project", "criterion")
ALSO_CRITERIA = "presentation|talk|poster|application|team|hack"
NOTES = "(.* )?(comments?|notes?|feedback)"
OWN_EXPORT = {"round", "judge", "judge_name", "project", "project_version", "excluded", "score"}


@dataclass
class ScoreColumns(MappedTable):
    warnings: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # Why other numbers are no marks.
    formula: dict[str, float] = field(default_factory=dict)  # The sheet's own weights.

    @property
    def scores(self) -> list[int]:
        return self.groups.get("scores", [])

    @property
    def is_grid(self) -> bool:
        return not {"judge", "project"} <= self.columns.keys()

    @property
    def is_own_export(self) -> bool:
        return set(self.table.headings) >= OWN_EXPORT

    def describe(self) -> list[str]:
        sides = {"judge": _("A column for each judge"), "project": _("A column for each project")}
        grid = [text for role, text in sides.items() if role not in self.columns]
        return [*super().describe(), *grid, *self.reasons]


def guess_columns(table: HeadedTable, options: ReadOptions) -> ScoreColumns:
    """Return each role's column: as the organizer chose, or else as the evidence makes plain."""
    found, chosen = ScoreColumns(FIELDS[FileKind.SCORES], table), dict(options.columns)
    wanted = filter(None, map(str.strip, options.scores.split(",")))
    scores = [find_by_name(name, table.headings, "--scores") for name in wanted]
    if found.is_own_export:
        chosen = {name: name for name in ("judge", "project", "title")} | chosen
        scores = scores or _exported_scores(found)
    # Numbers under Presentation or Team are more likely a criterion than the project.
    twofold = [c for c in found.headed(ALSO_CRITERIA) if not _is_label(table, c)]
    found.match(chosen, taken=scores + twofold)
    if "project" not in {*found.columns, *chosen}:
        labels = [c for c in found.headed(".*") if _is_label(table, c)]
        unnamed = [] if "judge" in found.columns else found.headed("id|name|")
        if likely := [c for c in twofold if c not in scores] or [c for c in unnamed if c in labels]:
            found.columns["project"] = likely[0]
        rivals = [c for c in labels if all(s := table.sample(c)) and len(set(s)) < len(s)]
        if likely and likely[0] in twofold and len(likely + rivals) > 1:
            found.ask_for("project", rivals + likely)
    for role in ("judge", "project") if not found.is_grid else ():
        found.table = found.table.filled_down(found.columns[role], found.warnings)
    if not found.is_own_export:
        Guess(found, chosen, scores, options).run()
    else:
        found.groups["scores"] = scores
    found.groups["notes"] = [] if found.is_grid else found.headed(NOTES)
    _check(found)
    return found


def _exported_scores(found: ScoreColumns) -> list[int]:
    """Return the criteria of the portal's own export. Older ones give only each review's score."""
    table = found.table
    rows = [dict(zip(table.headings, cells, strict=False)) for _number, cells in table.body]
    rows = [row for row in rows if row.get("judge") and row.get("project")] or [{}]
    if len(rounds := {fold(row.get("round", "")): row.get("round_name") for row in rows}) > 1:
        answers = {quoted(name or key): {"only": f"round={key}"} for key, name in rounds.items()}
        found.ask(_("The file has the reviews of several rounds. Which is meant?"), answers)
    rubric = rows[0].get("rubric", "")
    described = {m[1]: m[0] for m in map(EXPORTED.match, re.split(r"(?<=\w\)); ", rubric)) if m}
    headings = [described.get(heading, heading) for heading in table.headings]
    found.table = HeadedTable(TableRow(table.header.number, headings), table.body)
    criteria = [c for c, heading in enumerate(table.headings) if heading in described]
    return criteria or [headings.index("score")]


class Guess:
    """Settles what the headings leave open, from the first rows that name what they are about."""

    def __init__(
        self, found: ScoreColumns, chosen: dict[str, str], scores: list[int], options: ReadOptions
    ) -> None:
        self.found, self.roles, self.chosen, self.options = found, found.columns, chosen, options
        found.groups["scores"] = list(dict.fromkeys(scores))
        named = [self.roles[role] for role in ("judge", "project") if role in self.roles]
        rows = [
            row
            for row in found.table.body[:ROWS_WEIGHED]
            if all(c < len(row.cells) and row.cells[c] for c in named)
            and not any(heading_matches(row.cells[c], SUMMARY) for c in named)
        ]
        self.table = HeadedTable(found.table.header, rows)

    def run(self) -> None:
        if "project" not in self.roles:
            for role in {"title", "track"} - self.chosen.keys():
                self.roles.pop(role, None)
        track = self.roles.get("track")
        if track is not None and "track" not in self.chosen and self._spread(track):
            del self.roles["track"]  # Unless it is a division or the criterion, it is put back.
        self._find_criterion()
        self._find_division()
        if track is not None and track not in self.roles.values() and self._is_track(track):
            self.roles["track"] = track
        self._check_sides()
        if not self.found.scores:
            self._find_marks()
        self._check_repeats()

    def _labels(self, *roles: str, more: int | None = None) -> list[tuple[str, ...]]:
        columns = [c for c in (*map(self.roles.get, roles), more) if c is not None]
        return list(zip(*(map(str.casefold, self.table.cells(c)) for c in columns), strict=True))

    def _repeats(self, more: int | None = None) -> int:
        """Count the rows that have the same judge, project and criterion as an earlier one."""
        return len(keys := self._labels(*KEYS, more=more)) - len(set(keys))

    def _spread(self, column: int, *roles: str) -> int:
        """Count the values that projects, or these roles, have in a column beyond their first."""
        pairs = {pair for pair in self._labels(*roles or ["project"], more=column) if pair[-1]}
        return len(pairs) - len({pair[:-1] for pair in pairs})

    def _is_track(self, column: int) -> bool:
        return not heading_matches(self.table.headings[column], "category")

    def _groupings(self, pattern: str = ".*") -> list[int]:
        """Return the free columns that sort the rows into a few groups."""
        limit = min(MAX_GROUPS, len(self.table.body) - 1)
        return [c for c in self.found.headed(pattern) if 1 < len(set(self.table.cells(c))) <= limit]

    def _may_share_numbers(self) -> bool:
        """Return whether projects go by numbers, which no title shows to mean one project each."""
        if "project" not in self.roles or not mostly_marks(self.table.cells(self.roles["project"])):
            return False
        return "title" not in self.roles or self._spread(self.roles["title"]) > 0

    def _find_criterion(self) -> None:
        for column in [] if "criterion" in self.chosen else self.found.headed(having(CRITERION)):
            heading, is_text = self.table.headings[column], _is_label(self.table, column)
            if heading_matches(heading, having("category")) and self._may_share_numbers():
                continue
            explains = self._repeats() > 2 * self._repeats(column)
            is_plain = heading_matches(heading, "(criterion|criteria)( name| id| number)?")
            if (explains and (is_text or is_plain)) or (is_text and is_plain):
                self.roles["criterion"] = column
                return

    def _find_division(self) -> None:
        """Find a column within whose groups the projects' numbers start again."""
        if "division" in self.chosen or not self._may_share_numbers():
            return
        for column in self._groupings():
            heading = self.table.headings[column]
            groups = defaultdict(set)
            for project, group in self._labels("project", more=column):
                groups[group].add(project)
            sizes = sorted(map(len, groups.values()))
            if 2 * self._spread(column) < sum(sizes[:-1]) or heading_matches(
                heading, having(JUDGE)
            ):
                continue
            # With judges in common, a category may as well be a criterion.
            is_apart = not self.found.is_grid and not self._spread(column, "judge")
            is_named = heading_matches(heading, rf"(\w+ )?({DIVISION})( name)?")
            is_label = _is_label(self.table, column)
            if is_named and (is_apart or (is_label and self._is_track(column))):
                self.roles["division"] = column
                return
            if is_apart and is_label and len(set(self._labels("judge"))) >= 2 * len(groups):
                text = _("The same numbers occur under each value of {column}, with other judges.")
                answers: dict[str, Answer] = {
                    _("They are different entrants"): _choice("division", column),
                    _("A number is one entrant throughout"): {"columns": {"division": NO_COLUMN}},
                }
                self.found.ask(text.format(column=self.table.shown(column)), answers)

    def _check_sides(self) -> None:
        """Ask for the judge or project, unless labels seldom repeat, as they do not in a grid."""
        missing = [role for role in ("project", "judge") if role not in self.roles]
        unchosen = [role for role in missing if role not in self.chosen]
        if len(missing) == 2 or (unchosen and 4 * self._repeats() >= max(len(self.table.body), 1)):
            if any(
                h and h in self.table.cells(c) and _is_label(self.table, c)
                for c, h in enumerate(self.table.headings)
            ):
                self.found.ask(
                    _("The file has no headings. Add a row such as judge,project,score."), {}
                )
            free = sorted(self.found.headed(".*"), key=lambda c: not _is_label(self.table, c))
            self.found.ask_for((unchosen or missing)[0], free)

    def _find_marks(self) -> None:
        keys = {
            role: ["\n".join(label) for label in self._labels(role, *more)]
            for role, *more in [("judge",), ("project", "division"), ("criterion",)]
            if role in self.roles
        }
        table, evidence = self.table, Evidence(self.table, self.found.headed(".*"), keys)
        marks = self.found.groups["scores"] = evidence.marks
        self.found.formula = {table.label(c): weight for c, weight in evidence.formula.items()}
        for column in self.found.headed("weight") if "criterion" in self.roles else ():
            weights = zip(
                table.cells(self.roles["criterion"]), evidence.values.get(column, ()), strict=False
            )
            self.found.formula = {name: float(weight) for name, weight in weights}
        self.found.reasons = [
            _("{column} is no mark: it {why}").format(column=quoted(table.label(c)), why=why)
            for c, why in evidence.ruled_out.items()
        ]
        if marks and not evidence.doubts:
            return
        doubts = list(evidence.doubts)
        verdicts = [[c] for c in marks if heading_matches(table.headings[c], VERDICT)]
        likely = [
            marks,
            sorted(marks + doubts),
            *verdicts[:2],
            *(sorted([*marks, c]) for c in doubts),
        ]
        if "criterion" in self.roles and not self.found.is_grid:
            likely = [[column] for column in marks + doubts]
        answers: dict[str, Answer] = {
            listed(map(table.label, some)): {"scores": ",".join(f"#{c + 1}" for c in some)}
            for some in filter(None, likely)
        }
        whys = list((evidence.doubts or evidence.ruled_out).items())[:6]
        facts = "".join(f"{table.shown(column)} {why}. " for column, why in whys)
        text = _("{facts}Which columns hold marks?")
        if not answers:
            text = _(
                "No column is known to hold marks, one in each cell. {facts}If the file has any, "
                "choose their columns with --scores."
            )
        self.found.ask(text.format(facts=facts), answers)

    def _check_repeats(self) -> None:
        """Ask what tells the rows apart, if keeping one of each repeat would lose much."""
        marks = zip(*map(self.table.cells, self.found.scores), strict=True)
        rows = {row for row in zip(self._labels(*KEYS), marks, strict=False) if any(row[1])}
        if self.options.repeats or not is_much(len(rows) - len(dict(rows)), len(rows)):
            return
        answers: dict[str, Answer] = {}
        for column in [c for c in self._groupings() if 2 * self._repeats(c) < self._repeats()]:
            shown, values = self.table.shown(column), dict.fromkeys(self.table.cells(column))
            if len(self.found.scores) == 1 or self.found.is_grid:
                answers[_("%s is the criterion") % shown] = _choice("criterion", column)
            answers[_("%s is a division") % shown] = _choice("division", column)
            for value in filter(None, values if len(values) < 5 else ()):
                answers[_("Only %s counts") % quoted(value)] = {"only": f"#{column + 1}={value}"}
        text = _(
            "Many rows repeat the {names} of another with different marks. What tells them apart? "
            "Check the columns that are taken for the judge and the project."
        )
        names = listed(self.table.label(self.roles[role]) for role in KEYS if role in self.roles)
        self.found.ask(text.format(names=names), answers)


def _choice(role: str, column: int) -> Answer:
    return {"columns": {role: f"#{column + 1}"}}


def _is_label(table: HeadedTable, column: int) -> bool:
    return any(cells := table.sample(column)) and not mostly_marks(cells)


def _check(found: ScoreColumns) -> None:
    table, scores = found.table, found.scores
    used = Counter([*(c for role, c in found.columns.items() if role != "division"), *scores])
    headings = Counter(table.headings[column] for column in scores if table.headings[column])
    twice, alike = (
        _("Column {} is chosen for two things."),
        _("Several columns of marks are headed {}. Rename them."),
    )
    problems = [twice.format(quoted(table.label(c))) for c, count in used.items() if count > 1]
    problems += [alike.format(quoted(text)) for text, count in headings.items() if count > 1]
    if "criterion" in found.columns and not found.is_grid and len(scores) > 1:
        problems.append(_("With a row per mark, one column holds it. Name that with --scores."))
    if problems and not found.question:
        raise BadFile(problems)
