"""A meeting's ranked list, as one viewer may see it.

A judge must not learn how a project that is hidden from them did. So their list is numbered
afresh, and has no line, odds or corrected score, from which its place or marks could be worked out.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from statistics import fmean
from typing import Any

from django.utils.translation import gettext as _

from evenhand.core.errors import Conflict
from events.access import Access, Permission
from events.models import Person
from judging.access import barred_in_meeting, discussed_projects
from judging.budgets import requests_of, spend
from judging.engine.allocation.discussion import in_doubt, reviewers_disagree
from judging.inputs import is_pairwise
from judging.models import Budget, Meeting, Review
from judging.orders import plausible_orders
from judging.selectors import runs
from judging.workload import Workload
from submissions.selectors.projects import card_columns


@dataclass(frozen=True)
class Opinion:
    """One review. It has no private note, whoever is looking."""

    judge: Person | None  # Only for the chair.
    is_own: bool
    score: float
    marks: str
    answers: list[tuple[str, str]]  # Each with its question.
    feedback: str


@dataclass
class Item:
    id: str
    place: int | None
    title: str
    track: str
    reviewers_disagree: bool
    in_doubt_for: list[str]  # The names of prizes.
    summary: str = ""
    team_name: str = ""  # Empty under blind judging.
    requested: list[str] = field(default_factory=list)  # From each budget, with its currency.
    must_leave: list[Person] | None = None  # Only for the chair.
    reviews: list[Opinion] = field(default_factory=list)

    @property
    def to_discuss(self) -> bool:
        return self.reviewers_disagree or bool(self.in_doubt_for)

    @property
    def mean(self) -> float | None:
        return fmean(review.score for review in self.reviews) if self.reviews else None


class Agenda:
    """Conflicts and grants are read afresh each time; only the order is the meeting's run's."""

    def __init__(self, access: Access, meeting: Meeting) -> None:
        if not meeting.run.is_done:
            message = _("The list is still being ranked. Look again in a minute.")
            raise Conflict(message, code="run_not_finished")
        self._access, self._run, self._round = access, meeting.run, meeting.round
        self._judge = None if access.manages else access.member(Permission.JUDGE)
        self._workload = Workload(meeting.round)

    def items(self) -> list[Item]:
        """Return the list, best first and unranked last. `unfold` fills in a page of it."""
        stored, tracks = runs.documents(self._run), self._workload.tracks
        track_names = dict(self._round.event.tracks.values_list("pk", "name"))
        shown, barred = set(tracks), set[str]()
        if judge := self._judge:
            discussed = discussed_projects(judge.pk, self._round)
            shown &= set(discussed.values_list("external_id", flat=True))
            barred = self._barred[judge.pk]
        ranked: list[Any] = [row["id"] for row in stored.report["projects"] if row["rank"]]
        doubts = self._doubts(ranked, without=barred | (stored.titles.keys() - tracks.keys()))
        rows: list[Any] = [row for row in stored.report["projects"] if row["id"] in shown]
        model: Any = stored.report["model"]
        return [
            Item(
                id=row["id"],
                place=place if row["rank"] else None,
                title=stored.titles[row["id"]],
                track=track_names[tracks[row["id"]]],
                reviewers_disagree=not is_pairwise(stored.inputs)
                and reviewers_disagree(row["explanation"], model["scale"]),
                in_doubt_for=doubts[row["id"]],
            )
            for place, row in enumerate(rows, start=1)
        ]

    def unfold(self, items: Sequence[Item]) -> None:
        """Add who asks for what, the reviews and, for the chair, who must leave the room."""
        by_id = {item.id: item for item in items}
        self._describe(by_id)
        reviews = self._reviews({*by_id})
        scores = self._round.rubric.scores([review.marks for review in reviews])
        for review, score in zip(reviews, scores, strict=True):
            if score is not None:
                item = by_id[self._workload.counts_for[review.project_id]]
                item.reviews.append(self._opinion(review, score))
        for item in items:
            # By what they say, so that the order cannot tie a review to its judge.
            item.reviews.sort(
                key=lambda said: (-said.score, said.marks, said.feedback, said.answers)
            )
        if self._judge is None:
            panel = sorted(self._round.panel(), key=str)
            for item in items:
                item.must_leave = [judge for judge in panel if item.id in self._barred[judge.pk]]

    def _describe(self, items: dict[str, Item]) -> None:
        columns = card_columns(self._access, "external_id", "version__summary", "team__name")
        projects = self._round.event.projects.filter(external_id__in=items)
        for id, summary, team_name in projects.values_list(*columns):
            items[id].summary, items[id].team_name = summary, team_name
            items[id].requested = [
                b.in_words(asked[id]) for b, asked in self._budgets.values() if id in asked
            ]

    @cached_property
    def _barred(self) -> defaultdict[int, set[str]]:
        """The entries that each judge has a conflict with."""
        entry_of, barred = self._workload.entry_of, defaultdict[int, set[str]](set)
        for judge, keys in barred_in_meeting(self._round).items():
            barred[judge] = {entry_of[key] for key in keys if key in entry_of}
        return barred

    @cached_property
    def _budgets(self) -> dict[object, tuple[Budget, dict[str, Decimal]]]:
        """The round's budgets by their prizes' ids, each with what its entrants ask of it."""
        budgets = Budget.objects.filter(prize__in=self._round.decided_prizes())
        return {
            budget.prize.external_id: (budget, {id: asked[id] for id in entrants if id in asked})
            for budget in budgets.select_related("prize", "question").order_by("prize")
            for asked, entrants in [(requests_of(budget), self._workload.entrants(budget.prize))]
        }

    def _doubts(self, ranked: list[str], *, without: set[str]) -> dict[object, list[str]]:
        names = dict(self._round.decided_prizes().values_list("external_id", "name"))
        ranking, doubts = plausible_orders(self._run), defaultdict[object, list[str]](list)
        for contest in self._workload.contests():
            if contest.key in self._budgets:
                budget, asked = self._budgets[contest.key]
                costs = {id: asked[id] for id in ranked if id in asked and id not in without}
                standings = spend(budget, costs, ranking)
                doubtful: Sequence[object] = [id for id in costs if standings[id].is_in_doubt]
            else:
                doubtful = in_doubt(ranking, contest, without=without)
            for project in doubtful:
                doubts[project].append(names.get(str(contest.key)) or _("Top %d") % contest.places)
        return doubts

    def _reviews(self, entries: set[str]) -> list[Review]:
        """Return those that count. Of a judge's reviews of two copies, that is the later's."""
        entry_of = {key: id for key, id in self._workload.counts_for.items() if id in entries}
        counted = self._round.reviews.submitted().not_excluded().filter(project__in=entry_of)
        reviews = counted.select_related("judge").order_by(
            "project__submitted_at", "project__external_id"
        )
        return list({(r.judge_id, entry_of[r.project_id]): r for r in reviews}.values())

    def _opinion(self, review: Review, score: float) -> Opinion:
        rubric = self._round.rubric
        # In the rubric's order, since the order in which they were given could show who gave them.
        marks = {c.key: review.marks[c.key] for c in rubric.criteria if c.key in review.marks}
        return Opinion(
            judge=None if self._judge else review.judge,
            is_own=review.judge == self._judge,
            score=score,
            marks=rubric.describe(marks),
            answers=rubric.describe_answers(review.answers),
            feedback=review.feedback,
        )
