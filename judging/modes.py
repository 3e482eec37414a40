"""The ways of judging a round. Whatever differs between them is a member of `Mode`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import Any, ClassVar

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from judging import engine
from judging.budgets import top_of
from judging.engine import pairwise
from judging.engine.allocation import Outlook, outlook
from judging.inputs import (
    SEED,
    Inputs,
    ProjectInput,
    comparison_ranking_of,
    criterion_input,
    ranking_of,
)
from judging.models import Criterion, Round
from judging.pairwise.counting import ComparisonStatus, with_status
from judging.workload import Pair, Workload
from submissions.models import Project


@dataclass(frozen=True)
class Progress:
    projects: int
    short: int  # Projects with fewer judges assigned than the round asks for.
    assigned: int
    submitted: int


class Mode(ABC):
    """What one round collects from its judges, and how that is counted and ranked."""

    # Whether each project gets a set number of reviews, which can be assigned and focused.
    has_reviews: ClassVar[bool]
    # The taps with which a judge says that they saw a project. The first is a judgment.
    tap_kinds: ClassVar[tuple[str, ...]]

    def __init__(self, round: Round) -> None:
        self.round = round

    @property
    @abstractmethod
    def method(self) -> str:
        """The engine's name for how the round is ranked."""

    @property
    def criteria(self) -> list[Criterion]:
        return self.round.rubric.criteria if self.has_reviews else []

    @property
    def items(self) -> list[Criterion]:
        return self.round.rubric.items if self.has_reviews else []

    def is_pulled(self, *, at_tables: bool) -> bool:
        """Return whether judges ask their phones for the next project, and have no queue."""
        return at_tables or not self.has_reviews

    @abstractmethod
    def judgments(self, project: Project | None = None) -> QuerySet[Any]:
        """Return the submitted reviews or comparisons, of one project or of any."""

    @abstractmethod
    def visits(self, workload: Workload, tapped: set[Pair]) -> tuple[set[Pair], set[Pair]]:
        """Return which judges have seen which projects: in any way, and in a way that counts."""

    @abstractmethod
    def progress(self, workload: Workload) -> Progress:
        """Count the work that is wanted and the work that is in."""

    @abstractmethod
    def outlooks(self, inputs: Inputs, workload: Workload) -> list[Outlook]:
        """Return how sure each prize is."""

    @abstractmethod
    def paper_columns(self) -> dict[str, str]:
        """Return the headings of a typed-in score sheet, by field name."""

    @abstractmethod
    def read_paper_row(self, row: Mapping[str, Any], find: Callable[[str], str]) -> dict[str, Any]:
        """Return what a row of that sheet says, as a tap would. `find` gives a project's id."""

    @abstractmethod
    def add_judgments(self, inputs: Inputs) -> None:
        """Add whatever counts towards the ranking to its inputs."""


class RubricMode(Mode):
    has_reviews, tap_kinds = True, ("score",)

    @property
    def method(self) -> str:
        return self.round.method

    def judgments(self, project: Project | None = None) -> QuerySet[Any]:
        return self.round.reviews.submitted().filter(Q(project=project) if project else Q())

    def visits(self, workload: Workload, tapped: set[Pair]) -> tuple[set[Pair], set[Pair]]:
        done = {(work.judge, work.project) for work in workload.work if work.is_submitted}
        return done, done

    def progress(self, workload: Workload) -> Progress:
        assigned = judges_per_project(set(map(attrgetter("judge", "project"), workload.work)))
        wanted = self.round.baseline
        return Progress(
            projects=len(workload.tracks),
            short=sum(assigned[p] < wanted for p in workload.tracks),
            assigned=len(workload.work),
            submitted=sum(work.is_done for work in workload.work),
        )

    def outlooks(self, inputs: Inputs, workload: Workload) -> list[Outlook]:
        step = max(len(workload.tracks) // 4, 5)
        extra = (step, 2 * step, 4 * step)
        return outlook(ranking_of(inputs), workload.contests(), rules=workload.rules, extra=extra)

    def paper_columns(self) -> dict[str, str]:
        items = {c.field_name: f"{c.label} ({c.hint})" if c.hint else c.label for c in self.items}
        return {"project": _("Table"), **items, "feedback": _("Feedback for the team")}

    def read_paper_row(self, row: Mapping[str, Any], find: Callable[[str], str]) -> dict[str, Any]:
        asked = {question.key: question for question in self.round.rubric.questions}
        answers = {
            key: asked[key].answer_meant(typed) if key in asked else typed
            for key, typed in row.get("answers", {}).items()
            if typed
        }
        said = {"marks": row.get("marks", {}), "feedback": row.get("feedback", "")}
        return said | ({"answers": answers} if answers else {})

    def add_judgments(self, inputs: Inputs) -> None:
        submitted = self.round.reviews.submitted().filter(project__in=self.round.projects())
        reviews = submitted.not_excluded().rows_with_marks(
            "judge__external_id", "project__external_id"
        )
        # Sorted here because databases disagree about the order of text.
        counted = sorted(reviews, key=itemgetter(0, 1))
        rubric = self.round.rubric
        keys = {criterion.key for criterion in rubric.counted}
        if aside := {criterion.key for criterion in rubric.criteria} - keys:
            counted = [
                (judge, project, {key: mark for key, mark in marks.items() if key not in aside})
                for judge, project, marks in counted
            ]
        if rubric.points:
            inputs["points"] = True
        inputs["criteria"] = [criterion_input(c.for_engine()) for c in rubric.counted]
        inputs["reviews"] = [review for review in counted if not keys.isdisjoint(review[2])]
        inputs["excluded_reviews"] = submitted.count() - len(counted)


class PairwiseMode(Mode):
    has_reviews, tap_kinds = False, ("compare", "seen")

    @property
    def method(self) -> str:
        return pairwise.METHOD

    def judgments(self, project: Project | None = None) -> QuerySet[Any]:
        return self.round.comparisons.filter(
            Q(winner=project) | Q(loser=project) if project else Q()
        )

    def visits(self, workload: Workload, tapped: set[Pair]) -> tuple[set[Pair], set[Pair]]:
        counted, left_out = set[tuple[int, int]](), set[tuple[int, int]]()
        rows = with_status(self.round).values_list("judge", "winner", "loser", "standing")
        for judge, winner, loser, status in rows:
            ends = counted if status == ComparisonStatus.COUNTS else left_out
            ends.update([(judge, winner), (judge, loser)])
        seen = tapped | workload.named(counted | left_out)
        return seen, seen - workload.named(left_out - counted)

    def progress(self, workload: Workload) -> Progress:
        """Count every visit that the baseline asks for as assigned."""
        wanted, projects = self.round.baseline, len(workload.tracks)
        _seen, counted = self.visits(workload, set())
        made = sum(min(judges, wanted) for judges in judges_per_project(counted).values())
        return Progress(projects, short=0, assigned=projects * wanted, submitted=made)

    def outlooks(self, inputs: Inputs, workload: Workload) -> list[Outlook]:
        return pairwise.comparison_outlook(comparison_ranking_of(inputs), workload.contests())

    def paper_columns(self) -> dict[str, str]:
        return {"project": _("The better table"), "beat": _("The other table")}

    def read_paper_row(self, row: Mapping[str, Any], find: Callable[[str], str]) -> dict[str, Any]:
        return {"winner": find(row.get("project", "")), "previous": find(row.get("beat", ""))}

    def add_judgments(self, inputs: Inputs) -> None:
        rows = with_status(self.round).values_list(
            "judge__external_id", "winner__external_id", "loser__external_id", "weight", "standing"
        )
        inputs["comparisons"] = sorted(r[:4] for r in rows if r[4] == ComparisonStatus.COUNTS)
        inputs["excluded_reviews"] = sum(row[4] == ComparisonStatus.EXCLUDED for row in rows)
        inputs["tie_break"] = self.round.tie_break_for_id is not None


MODES: dict[str, type[Mode]] = {Round.Mode.RUBRIC: RubricMode, Round.Mode.PAIRWISE: PairwiseMode}


def mode_of(round: Round) -> Mode:
    return MODES[round.mode](round)


def require_rubric(round: Round) -> None:
    if not mode_of(round).has_reviews:
        message = _("This round is judged by comparing projects, so it has no rubric or reviews.")
        raise Conflict(message, code="not_rubric")


def require_pairwise(round: Round) -> None:
    if mode_of(round).has_reviews:
        raise Conflict(_("This round is scored against a rubric."), code="not_pairwise")


def judges_per_project(pairs: set[Pair]) -> Counter[str]:
    return Counter(map(itemgetter(1), pairs))


def gather_inputs(round: Round) -> Inputs:
    """Read everything that the round's ranking depends on. Call it under the event's lock."""
    mode = mode_of(round)
    projects = round.projects().values_list(
        "external_id",
        "version__title",
        "version__number",
        "track__external_id",
        "duplicate_of__external_id",
        "submitted_at",
    )
    inputs = Inputs(
        engine_version=engine.ENGINE_VERSION,
        seed=SEED,
        method=mode.method,
        duplicates=round.duplicates,
        top=top_of(round),
        criteria=[],
        projects=[
            ProjectInput(id=id, title=title, version=version, track=track, duplicate_of=original)
            for id, title, version, track, original, _at in sorted(
                projects, key=lambda project: (project[-1], project[0])
            )
        ],
        reviews=[],
        excluded_reviews=0,
    )
    mode.add_judgments(inputs)
    return inputs
