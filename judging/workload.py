"""A round's projects, judges and reviews, in the form that the engine plans with."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from evenhand.core.models import insert_like
from events.models import Prize, Role
from judging.access import live_reviews, tracks_by_judge
from judging.budgets import expected_winners
from judging.conflicts import barred_teams
from judging.engine.allocation import Contest, Rules
from judging.engine.duplicates import apply_policy
from judging.models import Review, Round
from judging.models.reviews import ReviewQuerySet, random_position
from submissions.models.projects import competing_for

Pair = tuple[Any, Any]  # A judge's id and a project's id, as the API knows them.


class Work(NamedTuple):
    judge: str
    project: str  # The entry that it counts for.
    state: str
    is_focus: bool
    is_submitted: bool
    is_done: bool  # Submitted, and not sent back by a criterion that was added since.


class Workload:
    """A round's work, for planning. To write by it, hold the lock or use `Planning`.

    With `only`, it holds just the matching projects and their copies, which is far quicker.
    """

    def __init__(self, round: Round, *, only: Q | None = None) -> None:
        self.round, self._is_whole = round, only is None
        rows = round.projects().order_by("submitted_at", "external_id")
        if only is not None:
            originals = rows.filter(only).values(original=Coalesce("duplicate_of", "pk"))
            rows = rows.filter(Q(pk__in=originals) | Q(duplicate_of__in=originals))
        stored = list(rows.values_list("pk", "external_id", "track", "team", "duplicate_of"))
        self.project_keys = {project: pk for pk, project, *_rest in stored}
        copies: dict[int, list[Any]] = defaultdict(list)
        for row in stored:
            copies[row[-1] or row[0]].append(row)
        # Of an entry sent in twice, judges get the copy that the round's policy will rank.
        self.tracks: dict[Any, Any] = {}
        self.entry_of: dict[int, str] = {}
        self.counts_for: dict[int, str] = {}
        self._entries_of_team: dict[int, set[str]] = defaultdict(set)
        for group in copies.values():
            (_pk, entry, track, *_rest), heard = apply_policy(group, round.duplicates)
            self.counts_for |= {row[0]: entry for row in heard}
            self.tracks[entry] = track
            for pk, _project, _track, team, _original in group:
                self.entry_of[pk] = entry
                self._entries_of_team[team].add(entry)

    @cached_property
    def judges(self) -> dict[int, str]:
        everyone = self.round.event.people.filter(role=Role.JUDGE)
        return dict(everyone.values_list("pk", "external_id"))

    @cached_property
    def work(self) -> list[Work]:
        """Every review that counts or still can."""
        reviews = self._own(live_reviews(self.round).not_excluded())
        stored = reviews.values_list("judge", "project", "state", "is_focus", "rubric")
        met = self.round.rubric.versions_that_meet_it()
        judges, entries, submitted = self.judges, self.counts_for, Review.State.SUBMITTED.value
        return [
            Work(judges[judge], entries[key], state, focus, is_in, is_in and rubric in met)
            for judge, key, state, focus, rubric in stored
            if key in entries
            for is_in in [state == submitted]
        ]

    @cached_property
    def capacity(self) -> dict[Any, Any]:
        limited = self.round.event.people.exclude(capacity=None)
        return dict(limited.values_list("external_id", "capacity"))

    @cached_property
    def excluded_judges(self) -> set[str]:
        whole = self.round.exclusions.filter(project=None)
        return set(whole.values_list("judge__external_id", flat=True))

    @cached_property
    def conflicts(self) -> set[Pair]:
        among = None if self._is_whole else list(self._entries_of_team)
        return {
            (self.judges[judge], entry)
            for judge, teams in barred_teams(self.round.event, among).items()
            for team in teams
            for entry in self._entries_of_team[team]
        }

    @cached_property
    def rules(self) -> Rules:
        round = self.round
        panels: dict[Any, list[Any]] = defaultdict(list)
        for judge, tracks in tracks_by_judge(round).items():
            for track in () if judge in self.excluded_judges else tracks:
                panels[track].append(judge)
        held = {(work.judge, work.project) for work in self.work}
        # Whoever recused, was relieved or was excluded does not get the project again.
        earlier = self.named(self._own(round.reviews.all()).values_list("judge", "project"))
        # A judge whose work was handed on gets no more in this round, except by hand.
        stalled = round.reviews.filter(state=Review.State.REASSIGNED)
        full = dict.fromkeys(stalled.values_list("judge__external_id", flat=True), 0)
        barred = (earlier - held) | self.conflicts
        return Rules(
            self.tracks, dict(panels), barred, self.capacity | full, held, self._other_work()
        )

    def named(self, pairs: Iterable[tuple[int, int]]) -> set[Pair]:
        """Turn keys of judges and projects into ids, leaving out projects that do not count."""
        judges, entries = self.judges, self.counts_for
        return {(judges[judge], entries[project]) for judge, project in pairs if project in entries}

    def one_more_each(self) -> Rules:
        """Return rules under which wanting one review gives each project one more than it has."""
        rules = self.rules
        barred = {*rules.barred, *rules.held}
        return replace(rules, barred=barred, held=(), other_work=self.loads())

    def loads(self) -> Counter[Any]:
        """Return how many reviews each judge has in the whole round."""
        here = Counter(judge for judge, _project in self.rules.held)
        return here + Counter(self.rules.other_work)

    def contests(self) -> list[Contest]:
        """Return the prize lines that the round decides, or else that of its top places."""
        contests, above = [], Counter[str]()
        # A score to reach is no line between projects, so there is nothing to aim at.
        for prize in self.round.decided_prizes().filter(min_score=None).select_related("budget"):
            places = expected_winners(prize)
            if prize.ladder:  # Each lies below the ones before it.
                places = above[prize.ladder] = above[prize.ladder] + places
            contests.append(Contest(prize.external_id, places, self.entrants(prize)))
        return contests or [Contest("", self.round.top)]

    def entrants(self, prize: Prize) -> set[Any]:
        matching = self.round.projects().filter(competing_for(prize)).values_list("pk", flat=True)
        return {self.entry_of[pk] for pk in matching}

    def add(self, pairs: list[Pair], *, is_focus: bool = False) -> None:
        judge_keys = {judge: pk for pk, judge in self.judges.items()}
        insert_like(
            Review(round=self.round, is_focus=is_focus),
            judge_id=[judge_keys[judge] for judge, _project in pairs],
            project_id=[self.project_keys[project] for _judge, project in pairs],
            position=[random_position() for _pair in pairs],
        )

    def _own(self, reviews: ReviewQuerySet) -> ReviewQuerySet:
        return reviews if self._is_whole else reviews.filter(project__in=self.entry_of)

    def _other_work(self) -> dict[str, int]:
        if self._is_whole:
            return {}
        others = live_reviews(self.round).not_excluded()
        counts = (
            others.exclude(project__in=self.entry_of).values_list("judge").annotate(n=Count("*"))
        )
        return {self.judges[judge]: count for judge, count in counts}
