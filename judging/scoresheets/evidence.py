"""Which columns of numbers hold marks, by what their headings say and their values show.

A column is ruled out by strong evidence, or by weak evidence of both kinds. Weak evidence of one
kind leaves a doubt, which only the organizer can settle.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from math import isnan

import numpy as np
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.tabular.headings import JUDGE, KEY, having, heading_matches
from evenhand.core.tabular.table import HeadedTable
from judging.engine.arrays import Floats
from judging.scoresheets.cells import NotAMark, mostly_marks, read_marks
from judging.scoresheets.headings import read_heading

# How many rows have to follow a pattern for it to be worth a question, and to be beyond chance.
SOME, SURE = 3, 8
FORMULAS_SOUGHT, FORMULA_ROWS = 60, 300
SCORE = "(score|mark|rating|grade|point)s?"
VERDICT = having(f"{SCORE}|total|overall|merit|recommendation|evaluation|verdict")
SUMMARY = (
    r"((grand|weighted|final|overall|judge( s)?|project|team|row|column) )?"
    r"((sub)?total|sum|average|avg|mean|median)( (score|point|mark)s?| per \w+| of \w+( \w+)?)?"
    rf"|(final|weighted|normali[sz]ed) score|{SCORE} (total|sum|average|avg|mean)"
)
NO_MARKS = (
    r"(.* )?(id|no|nr|num|number|ref|timestamp|date|year|phone|count|sd|minutes|seconds)"
    r"|id .*|(number|num|n) .*s|weight|table|booth|room|round|group|row|index|unnamed \d+|team size"
    rf"|reviews|judges|std ?dev|(min|max)(imum)? {SCORE}|"
)
# These may be criteria too, as in "Clean code" or "Use of time".
SELDOM_MARKS = (
    "(.* )?(code|reference|time|comments?|notes?|feedback|rank(ing)?|place|position|order|size|age"
    "|members|amount|duration|version)"
)
ABOUT_JUDGE = rf"({JUDGE}|your|my) (?!.*\b({SCORE}|overall|total|\d+)\b).*"
OF_JUDGE = (
    f"{ABOUT_JUDGE}|{having('confiden(ce|t)|expertise|familiar(ity)?|certainty|knowledge|self')}"
)
SLOT = rf"(assigned |first |second |third )?{JUDGE}( {KEY})?( \d+| [a-z])?( {KEY})?"
ABOUT_THEM = _("describes the judge")
CONSTANT = {
    "file": _("is the same in every row"),
    "project": _("never varies within a project"),
    "judge": _("never varies within a judge"),
    "criterion": _("never varies within a criterion"),
}


class Evidence:
    """The `marks` among some columns, and why each other one is `ruled_out` or in `doubt`."""

    def __init__(self, table: HeadedTable, free: list[int], keys: Mapping[str, list[str]]) -> None:
        self.headings, self.keys = table.headings, keys
        self.is_grid = not {"judge", "project"} <= keys.keys()
        texts = {column: table.cells(column) for column in free}
        self.values = {c: _numbers(cells) for c, cells in texts.items() if mostly_marks(cells)}
        self.ruled_out: dict[int, StrOrPromise] = {}
        self.doubts: dict[int, StrOrPromise] = {}
        self.formula: dict[int, float] = {}  # The sheet's own weights, if its total shows some.
        self.summaries = self._headed(f"{SUMMARY}|score|points" if self.is_grid else SUMMARY)
        if len(extremes := self._headed("min|max")) > 1:  # Alone, Max is more likely a judge.
            self.summaries += extremes
        self.ruled_out |= dict.fromkeys(self.summaries, _("sums up others"))
        for column in self.marks:
            self._weigh_alone(column)
        # With too little beside it to sum up, a total is the review itself.
        if self.summaries and len(self.values) - len(self.ruled_out) < 2 - self.is_grid:
            del self.ruled_out[self.summaries[0]]
            self._weigh_alone(self.summaries[0])
        if not self._find_formulas():
            self._weigh_headings()
            self._weigh_values()

    @property
    def marks(self) -> list[int]:
        return [c for c in self.values if c not in self.ruled_out and c not in self.doubts]

    def _headed(self, pattern: str) -> list[int]:
        return [c for c in self.marks if heading_matches(self.headings[c], pattern)]

    def _is_stated(self, column: int) -> bool:
        return any(read_heading(self.headings[column])[1:3])

    def _weigh_alone(self, column: int) -> None:
        heading, values = self.headings[column], self.values[column]
        rows, pattern = _pattern(values, {} if self.is_grid else self.keys)
        is_odd, is_seldom = _is_odd(values), heading_matches(heading, SELDOM_MARKS)
        if self._is_stated(column):
            if rows >= SURE and pattern != CONSTANT["file"]:
                self.doubts[column] = pattern
        elif heading_matches(heading, NO_MARKS) or (is_seldom and (rows or is_odd)):
            self.ruled_out[column] = pattern or _("is headed as something else")
        elif is_seldom:
            self.doubts[column] = _("is headed as something else")
        elif self.marks == [column] and heading_matches(heading, f"{SCORE}|{SUMMARY}"):
            return
        elif rows >= SURE or (rows > 1 and is_odd):
            self.ruled_out[column] = pattern
        elif rows >= SOME and not any(
            _agree(values, self.values[c]) for c in self.marks if c != column
        ):
            self.doubts[column] = pattern

    def _find_formulas(self) -> bool:
        """Rule out what is computed, and return whether a total shows which the criteria are."""
        totals = {*self.summaries, *self._headed(SCORE)}
        inputs = [c for c in self.values if c not in self.ruled_out and c not in totals]
        used: set[int] = set()
        for column in [*sorted(totals), *inputs[::-1][:FORMULAS_SOUGHT]]:
            others = {c: self.values[c][:FORMULA_ROWS] for c in inputs if c != column}
            target = self.values[column][:FORMULA_ROWS]
            rows, formula = _formula(target, others, column, is_grid=self.is_grid)
            if formula and (column in totals or rows > SOME + 1):
                self._rule_out([column], _("is computed from others"))
                inputs, used = list(others), used | formula.keys()
                self.formula = max(self.formula, formula, key=len)
            elif formula and rows >= SOME:
                self.doubts[column] = _("seems to be computed from others")
        if used and not self.is_grid:
            self.doubts = {}
            self._rule_out([c for c in self._headed(OF_JUDGE) if c not in used], ABOUT_THEM)
            self.doubts = {c: _("is no part of the total") for c in self.marks if c not in used}
        return bool(used) and not self.is_grid

    def _rule_out(self, columns: list[int], why: StrOrPromise) -> None:
        self.ruled_out |= dict.fromkeys(columns, why)
        self.doubts = {c: doubt for c, doubt in self.doubts.items() if c not in columns}

    def _weigh_headings(self) -> None:
        if self.is_grid:
            if len(slots := self._headed(SLOT)) > 1 and _are_judges(self._matrix(slots)):
                self.ruled_out |= dict.fromkeys(slots, _("seems to say which judge is assigned"))
            worded = self._headed(f"{VERDICT}|{having(JUDGE)}")
        else:
            # Beside a verdict, confidence is the reviewer's. Elsewhere it may be the speaker's.
            own = self._headed(OF_JUDGE)
            rest = [c for c in self.marks if c not in own]
            self.doubts |= dict.fromkeys(own, _("may describe the judge"))
            is_verdict = len(rest) == 1 and self._headed(VERDICT)
            sure = [c for c in own if is_verdict or heading_matches(self.headings[c], ABOUT_JUDGE)]
            self._rule_out(sure if rest else [], ABOUT_THEM)
            if whole := self._headed("score|value" if "criterion" in self.keys else "score"):
                others = [c for c in (*self.marks, *self.doubts) if c not in whole]
                self._rule_out(others, _("stands beside the score"))
            worded = self._headed(VERDICT)
        plain = [c for c in self.marks if c not in worded and not self._is_stated(c)]
        if len(plain) == 1 and (worded or (self.is_grid and self.marks == plain)):
            self.doubts[plain[0]] = _("is not headed as a mark")
        elif self.is_grid and len(plain) <= len(worded):
            self.doubts |= dict.fromkeys(plain, _("is not headed as a mark"))
        elif "criterion" in self.keys and not self.is_grid and len(self.marks) > 1:
            self.doubts |= dict.fromkeys(self.marks, _("may be the one mark of its row"))

    def _weigh_values(self) -> None:
        if not (marks := self.marks) or (len(marks) == 1 and self._headed(VERDICT)):
            return
        matrix = self._matrix(marks)
        sizes = np.nanpercentile(np.abs(matrix), 75, axis=0)
        largest = max(5 * np.percentile(sizes, 50, method="lower"), 25)
        # Marks go together, and judges agree on them. A full, narrow grid may be any list.
        telling = [_agreement(values, self.keys.get("project", [])) for values in matrix.T]
        is_list = (
            self.is_grid and len(marks) < 5 and len(matrix) >= SURE and not np.isnan(matrix).any()
        )
        for place, column in enumerate(marks):
            values, heading = matrix[:, place], self.headings[column]
            if self._is_stated(column):
                continue
            is_suspect = (is_list and not heading_matches(heading, having(JUDGE))) or (
                telling[place] < 0.1 and max(telling) > 0.3
            )
            least = 0.2 if is_suspect else min(-0.3, -2.2 / np.sqrt(len(matrix)))
            if sizes[place] > largest or _is_odd(matrix if self.is_grid else values):
                self.doubts[column] = _("is on no usual scale, or on another than the rest")
            elif _correlation(values, np.delete(matrix, place, axis=1)) < least:
                self.doubts[column] = _("does not go with the other numbers")

    def _matrix(self, columns: list[int]) -> Floats:
        return np.column_stack([self.values[column] for column in columns])


def _numbers(cells: list[str]) -> Floats:
    meanings = read_marks(set(cells))
    # Whether "1,250" is a decimal is asked later, with its row.
    known = {text: 1.0 if m is NotAMark.AMBIGUOUS else m for text, m in meanings.items()}
    return np.array([m if isinstance(m := known[text], float) else np.nan for text in cells])


def _agree(one: Floats, other: Floats) -> bool:
    """Return whether two columns are as near as marks of one quality are."""
    return bool(np.nansum(np.abs(one - other)) < 0.1 * np.nansum(np.abs(one)))


def _is_odd(values: Floats) -> bool:
    """Return whether the values are only yes and no, or are large for marks."""
    given = values[~np.isnan(values)]
    return bool((given.size >= SOME and np.isin(given, (0, 1)).all()) or np.median(given) > 100)


def _grouped(values: Floats, labels: list[str]) -> list[list[float]]:
    groups = defaultdict(list)
    for label, value in zip(labels, values.tolist(), strict=False):
        if not isnan(value):
            groups[label].append(value)
    return list(groups.values())


def _pattern(values: Floats, keys: Mapping[str, list[str]]) -> tuple[int, StrOrPromise]:
    """Return how many rows bear out a pattern that marks do not have, and that pattern."""
    found: list[tuple[int, StrOrPromise]] = [(0, "")]
    for name, labels in {"file": [""] * len(values), **keys}.items():
        groups = _grouped(values, labels)
        rows = sum(len(group) - 1 for group in groups)
        # In a grid, which has no keys, one value throughout is a judge who marks all alike.
        if keys and all(len(set(group)) == 1 for group in groups):
            found.append((rows, CONSTANT[name]))
        elif all(_counts(group) for group in groups):
            found.append((rows, _("counts the rows")))
        elif all(_counts(sorted(group)) for group in groups):
            found.append((rows - 2, _("ranks the rows")))  # Chance does this more easily.
    return max(found, key=lambda pair: pair[0])


def _counts(values: list[float]) -> bool:
    return values[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(values))


def _formula(
    target: Floats, others: Mapping[int, Floats], place: int, *, is_grid: bool
) -> tuple[int, dict[int, float]]:
    """Return how many rows show that a column is a weighted sum of others, and their weights."""
    given = target[~np.isnan(target)]
    if not (others and given.size):
        return 0, {}
    decimals = next((n for n in (0, 1) if np.allclose(given.round(n), given)), 2)
    slack = 0.51 * 10.0**-decimals if decimals or np.ptp(given) > 30 else 1e-6
    for columns in filter(None, ([c for c in others if c < place], list(others))):
        parts = np.column_stack([others[c] for c in columns])
        rows = ~np.isnan(target) & ~np.isnan(parts).all(axis=1)
        sums, counts = np.nansum(parts[rows], axis=1), (~np.isnan(parts[rows])).sum(axis=1)
        results = (sums, sums / counts, sums / len(columns), counts)
        # Somebody may have typed over the formula, or over one of its parts, here and there.
        if rows.any() and any(np.mean(np.abs(target[rows] - r) > slack) <= 1 / 8 for r in results):
            telling = parts[rows][np.nanmax(parts[rows], axis=1) > np.nanmin(parts[rows], axis=1)]
            return len(np.unique(np.nan_to_num(telling), axis=0)), dict.fromkeys(columns, 1.0)
    table = np.column_stack([parts, target])
    table = np.unique(table[~np.isnan(table).any(axis=1)], axis=0)
    if is_grid or len(table) <= SOME:
        return 0, {}
    from scipy.optimize import nnls  # Slow to import, and seldom needed.

    weights = nnls(table[:, :-1], table[:, -1], maxiter=100 * len(others))[0]
    formula = {
        c: w for c, w in zip(others, weights.tolist(), strict=True) if w > weights.max() / 50
    }
    fits = np.abs(table[:, :-1] @ weights - table[:, -1]).max() <= 1.5 * slack
    is_copy = len(formula) == 1 and np.isclose(weights.max(), 1)
    spare = len(table) - len(formula)
    return (spare, formula) if fits and spare > 1 and not is_copy else (0, {})


def _are_judges(matrix: Floats) -> bool:
    """Return whether these are judges' numbers: whole, from near 1, and never twice in a row."""
    given = matrix[np.nan_to_num(matrix) != 0]
    if len(matrix) < SOME or not given.size or (given % 1).any() or given.min() < 0:
        return False
    ties = (np.diff(np.sort(np.where(matrix == 0, np.nan, matrix))) == 0).any(axis=1)
    return bool(ties.mean() < 0.1 and (given.min() < 0.4 * given.max() or given.max() > 100))


def _agreement(values: Floats, projects: list[str]) -> float:
    """Return the share of the variance that lies between projects, or 0 on too few rows."""
    groups = _grouped(values, projects)
    if (spare := sum(len(group) - 1 for group in groups)) < 20 or not np.nanvar(values):
        return 0
    within = sum(len(group) * np.var(group) for group in groups if len(group) > 1) / spare
    return float(1 - within / np.nanvar(values))


def _correlation(values: Floats, others: Floats) -> float:
    """Return the correlation with the others' mean, or 1 if too few rows have both."""
    rows = ~np.isnan(values) & ~np.isnan(others).all(axis=1)
    if rows.sum() < SURE:
        return 1
    pair = np.array([values[rows], np.nanmean(others[rows], axis=1)])
    return float(np.corrcoef(pair).flat[1]) if (np.ptp(pair, axis=1) > 1e-6).all() else 1
