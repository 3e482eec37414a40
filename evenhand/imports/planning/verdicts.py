"""Reviews, comparisons and conflicts. A file never overwrites what a judge said here."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.services import Log
from evenhand.core.tabular.reader import quoted
from evenhand.imports.batch import (
    Batch,
    ImportedComparison,
    ImportedPerson,
    ImportedProject,
    ImportedReview,
)
from evenhand.imports.planning.finding import title_of
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.planning.projects import PlannedProject
from evenhand.imports.planning.rounds import Target
from evenhand.imports.report import ChangeKind, Thing
from events.models import Person
from judging import actions
from judging.models import Comparison, ConflictOfInterest, Review, Revision
from judging.pairwise.guide import refresh_guide
from judging.services.conflicts import enforce_conflicts


class VerdictPlanner:
    def __init__(
        self,
        plan: ImportPlan,
        judges: Mapping[ImportedPerson, Person],
        entries: Mapping[ImportedProject, PlannedProject],
    ) -> None:
        self.plan, self.judges, self.entries, self.now = plan, judges, entries, timezone.now()
        declared = plan.event.conflicts.values_list(
            "judge__external_id", "team__external_id", "cleared"
        )
        self.is_cleared = {(judge, team): cleared for judge, team, cleared in declared}
        self.scope: set[int] | None = None

    def without_strays(self, batch: Batch) -> Batch:
        """Less the verdicts whose judge or project is skipped: no round changes for those."""

        def is_known(thing: Thing, judge: ImportedPerson, *projects: ImportedProject) -> bool:
            if judge in self.judges and all(row in self.entries for row in projects):
                return True
            name = f"{judge}: {' > '.join(map(title_of, projects))}"
            self.plan.tell(thing, ChangeKind.SKIPPED, name, _("Its judge or project is skipped"))
            return False

        return replace(
            batch,
            reviews=[r for r in batch.reviews if is_known(Thing.REVIEWS, r.judge, r.project)],
            comparisons=[
                c
                for c in batch.comparisons
                if is_known(Thing.COMPARISONS, c.judge, c.winner, c.loser)
            ],
        )

    def plan_conflicts(self, pairs: list[tuple[ImportedPerson, ImportedProject]]) -> None:
        for judge_row, project_row in pairs:
            if judge_row not in self.judges or project_row not in self.entries:
                continue
            judge, team = self.judges[judge_row], self.entries[project_row].project.team
            is_new = (key := (judge.external_id, team.external_id)) not in self.is_cleared
            if is_new:
                self.is_cleared[key] = False
                self.plan.add(ConflictOfInterest(event=self.plan.event, judge=judge, team=team))
            outcome = ChangeKind.CREATED if is_new else ChangeKind.UNCHANGED
            self.plan.tell(Thing.CONFLICTS, outcome, f"{judge}: {team}")
        if self.plan.added(ConflictOfInterest):
            self.plan.afterwards.append(self._enforce_conflicts)

    def plan_reviews(self, rows: list[ImportedReview], target: Target) -> None:
        self.scope = target.scope()
        stored = {
            (r.judge_id, r.project_id): r for r in Review.objects.filter(round=target.round.pk)
        }
        for row in rows:
            if not self._admits(Thing.REVIEWS, row.judge, row.project):
                continue
            judge, (project, version, _table) = self.judges[row.judge], self.entries[row.project]
            name = f"{judge}: {version.title}"
            if not self._is_on_the_scale(name, row, target):
                continue
            marks = {target.criteria[key].key: mark for key, mark in row.marks.items()}
            is_complete = len(marks) == len(target.criteria)
            values = {
                "marks": marks,
                "project_version": version,
                "state": Review.State.SUBMITTED if is_complete else Review.State.DRAFT,
                "submitted_at": self.now if is_complete else None,
            }
            review = stored.get((judge.pk, project.pk))
            comment = row.comment or (review.comment if review else "")
            if review is None:
                self.plan.add(Review(judge=judge, project=project, comment=comment, **values))
                self.plan.tell(Thing.REVIEWS, ChangeKind.CREATED, name)
            elif marks.items() <= review.marks.items() and comment == review.comment:
                self.plan.tell(Thing.REVIEWS, ChangeKind.UNCHANGED, name)
            elif review.revision or review.state in (Review.State.RECUSED, Review.State.REASSIGNED):
                self._skip(Thing.REVIEWS, name, _("The judge's own word, given here, stands."))
            else:
                self._revise(review, name, values | {"comment": comment})

    def plan_comparisons(self, batch: Batch, target: Target) -> None:
        """A file's word on a judge's pair replaces an earlier file's."""
        self.scope = target.scope()
        stored, said = defaultdict(list), defaultdict(list)
        for comparison in Comparison.objects.filter(round=target.round.pk).order_by("pk"):
            pair = frozenset([comparison.winner_id, comparison.loser_id])
            stored[comparison.judge_id, pair].append(comparison)
        for row in batch.comparisons:
            if self._admits(Thing.COMPARISONS, row.judge, row.winner, row.loser):
                said[row.judge, frozenset([row.winner, row.loser])].append(row)
        for (judge, sides), rows in said.items():
            keys = frozenset(self.entries[side].project.pk for side in sides)
            self._compare(rows, stored.pop((self.judges[judge].pk, keys), []))
        relisted = {self.judges[judge].pk for judge, _sides in said} if batch.holds_lists else set()
        for (judge_id, _pair), dropped in stored.items():
            for comparison in dropped:
                if judge_id in relisted and comparison.imported:
                    self.plan.remove(Comparison, comparison.pk)
                    detail = _("No longer in its judge's list")
                    self.plan.tell(Thing.COMPARISONS, ChangeKind.CHANGED, _("Removed"), detail)
        self.plan.afterwards.append(lambda log: refresh_guide.enqueue(target.round.pk))

    def _compare(self, rows: list[ImportedComparison], stored: list[Comparison]) -> None:
        before = [(c.winner_id, c.weight) for c in stored]
        is_same = before == [(self.entries[row.winner].project.pk, row.weight) for row in rows]
        is_own = not all(comparison.imported for comparison in stored)
        for comparison in [] if is_same or is_own else stored:
            self.plan.remove(Comparison, comparison.pk)
        for row in rows:
            judge, winner, loser = self.judges[row.judge], *map(self.entries.__getitem__, row[1:3])
            name = f"{judge}: {winner.version.title} > {loser.version.title}"
            if is_same:
                self.plan.tell(Thing.COMPARISONS, ChangeKind.UNCHANGED, name)
            elif is_own:
                self._skip(Thing.COMPARISONS, name, _("The judge's own word, given here, stands."))
            else:
                comparison = Comparison(
                    judge=judge, made_at=row.made_at, weight=row.weight, imported=True
                )
                comparison.winner, comparison.winner_version = winner.project, winner.version
                comparison.loser, comparison.loser_version = loser.project, loser.version
                self.plan.add(comparison)
                self.plan.tell(
                    Thing.COMPARISONS, ChangeKind.CHANGED if stored else ChangeKind.CREATED, name
                )

    def _admits(
        self, thing: Thing, judge_row: ImportedPerson, *project_rows: ImportedProject
    ) -> bool:
        judge = self.judges[judge_row]
        for entry in map(self.entries.__getitem__, project_rows):
            if self.is_cleared.get((judge.external_id, entry.project.team.external_id)) is False:
                why = _("The judge has a conflict of interest with this team.")
            elif self.scope is not None and entry.project.pk not in self.scope:
                why = _("The project is not in this round.")
            else:
                continue
            self._skip(thing, f"{judge}: {entry.version.title}", why)
            return False
        return True

    def _is_on_the_scale(self, name: str, row: ImportedReview, target: Target) -> bool:
        for key, mark in row.marks.items():
            if not (criterion := target.criteria[key]).low <= mark <= criterion.high:
                problem = _("{name} has {mark:g} for {label}, which is outside {low} to {high}.")
                self.plan.findings.invalid(
                    problem.format(name=quoted(name), mark=mark, **vars(criterion))
                )
                self.plan.tell(
                    Thing.REVIEWS, ChangeKind.SKIPPED, name, _("A mark is off the scale")
                )
                return False
        return True

    def _revise(self, review: Review, name: str, values: dict[str, object]) -> None:
        if review.submitted_at:
            said = {"marks": review.marks, "feedback": review.feedback, "comment": review.comment}
            self.plan.add(Revision(review=review, submitted_at=review.submitted_at, **said))
        before = review.marks
        # The rubric may be a new one, and is filled in once that is stored.
        self.plan.overwrite(review, **values, rubric=None)
        moves = [f"{k} {before[k]} → {m}" for k, m in review.marks.items() if before.get(k, m) != m]
        self.plan.tell(
            Thing.REVIEWS,
            ChangeKind.CHANGED if before else ChangeKind.CREATED,
            name,
            ", ".join(moves),
        )

    def _skip(self, thing: Thing, name: str, why: str) -> None:
        self.plan.warn(_("{name} is left out. {why}").format(name=quoted(name, limit=120), why=why))
        self.plan.tell(thing, ChangeKind.SKIPPED, name, why)

    def _enforce_conflicts(self, log: Log) -> None:
        for conflict in self.plan.added(ConflictOfInterest):
            about = {"person": conflict.judge.external_id, "team": conflict.team.external_id}
            log.record(actions.CONFLICT_DECLARED, note="", **about)
        for round in self.plan.event.rounds.filter(published_at=None):
            enforce_conflicts(log, round)
