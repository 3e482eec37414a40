"""Plans reviews, comparisons and conflicts. A file never overwrites what a judge gave here."""

from collections import defaultdict
from itertools import chain

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audit.services import Log
from evenhand.core.tabular.reader import listed, quoted
from evenhand.imports.batch import (
    ImportedComparison,
    ImportedPerson,
    ImportedProject,
)
from evenhand.imports.planning.judges import PlannedJudges
from evenhand.imports.planning.marks import OffTheRubric, read_review, without_an_item
from evenhand.imports.planning.plan import BasePlanner, ImportPlan
from evenhand.imports.planning.project_matching import title_of
from evenhand.imports.planning.projects import PlannedProjects
from evenhand.imports.planning.rounds import TargetRound, plan_round
from evenhand.imports.report import ChangeKind, ItemType
from judging import actions
from judging.models import Comparison, ConflictOfInterest, Review, Revision
from judging.models.reviews import CONTENT
from judging.pairwise.guide import refresh_guide
from judging.services.conflicts import enforce_conflicts

NOT_OVERWRITTEN = gettext_lazy("The judge's own word, given here, stands.")


class ReviewPlanner(BasePlanner):
    def __init__(self, plan: ImportPlan, judges: PlannedJudges, projects: PlannedProjects) -> None:
        super().__init__(plan)
        self.batch, self.judges, self.projects = plan.batch, judges, projects
        columns = ("judge__external_id", "team__external_id", "cleared")
        declared = self.event.conflicts.values_list(*columns)
        self.is_cleared = {(judge, team): cleared for judge, team, cleared in declared}
        self.scope: set[int] | None = None
        self.now = timezone.now()

    def plan_all(self) -> None:
        batch = self.batch
        self._plan_conflicts()
        # No round changes for rows whose judge or project is skipped.
        batch.reviews = [r for r in batch.reviews if self._is_known(ItemType.REVIEWS, *r[:2])]
        batch.comparisons = [
            c for c in batch.comparisons if self._is_known(ItemType.COMPARISONS, *c[:3])
        ]
        if (batch.reviews or batch.comparisons) and (target := plan_round(self.plan)):
            self.scope = target.scope()
            (self._plan_reviews if batch.reviews else self._plan_comparisons)(target)

    def _is_known(self, item: ItemType, judge: ImportedPerson, *rows: ImportedProject) -> bool:
        if judge in self.judges and all(row in self.projects for row in rows):
            return True
        name = f"{judge}: {' > '.join(map(title_of, rows))}"
        self.report.skipped(item, name, _("Its judge or project is skipped"))
        return False

    def _plan_conflicts(self) -> None:
        for judge_row, project_row in self.batch.conflicts:
            if judge_row not in self.judges or project_row not in self.projects:
                continue
            judge, team = self.judges[judge_row], self.projects[project_row].project.team
            is_new = (key := (judge.external_id, team.external_id)) not in self.is_cleared
            if is_new:
                self.is_cleared[key] = False
                self.plan.add(ConflictOfInterest(event=self.event, judge=judge, team=team))
            outcome = ChangeKind.CREATED if is_new else ChangeKind.UNCHANGED
            self.report.add(ItemType.CONFLICTS, outcome, f"{judge}: {team}")
        if self.plan.added(ConflictOfInterest):
            self.plan.after_save.append(self._enforce_conflicts)

    def _plan_reviews(self, target: TargetRound) -> None:
        if left_out := without_an_item(self.batch, target):
            warning = _("{names} are left out. Add them to the rubric, and import the file again.")
            self.report.warn(warning, names=listed(left_out))
        reviews = Review.objects.filter(round=target.round.pk)
        stored = {(review.judge_id, review.project_id): review for review in reviews}
        for row in self.batch.reviews:
            if not self._is_allowed(ItemType.REVIEWS, row.judge, row.project):
                continue
            judge, (project, version, _table) = self.judges[row.judge], self.projects[row.project]
            name = f"{judge}: {version.title}"
            try:
                marks, answers = read_review(row, target)
            except OffTheRubric as error:
                self.report.invalid(_("{name} has {problem}."), name=quoted(name), problem=error)
                self.report.skipped(ItemType.REVIEWS, name, _("A mark is off the scale"))
                continue
            is_complete = all(c.key in marks for c in target.criteria.values() if c.counts)
            review = stored.get((judge.pk, project.pk))
            answers = (review.answers if review else {}) | answers
            values = {
                "marks": marks,
                "answers": answers,
                "project_version": version,
                "state": Review.State.SUBMITTED if is_complete else Review.State.DRAFT,
                "submitted_at": self.now if is_complete else None,
            }
            comment = row.comment or (review.comment if review else "")
            if review is None:
                self.plan.add(Review(judge=judge, project=project, comment=comment, **values))
                self.report.created(ItemType.REVIEWS, name)
            elif marks.items() <= review.marks.items() and (answers, comment) == (
                review.answers,
                review.comment,
            ):
                self.report.matched(ItemType.REVIEWS, name)
            elif review.revision or review.state in (Review.State.RECUSED, Review.State.REASSIGNED):
                self._skip(ItemType.REVIEWS, name, NOT_OVERWRITTEN)
            else:
                self._revise(review, name, values | {"comment": comment})

    def _plan_comparisons(self, target: TargetRound) -> None:
        """Plan each judge's pairs, in place of what an earlier file had for them."""
        stored, by_pair = defaultdict(list), defaultdict(list)
        for comparison in Comparison.objects.filter(round=target.round.pk).order_by("pk"):
            pair = frozenset([comparison.winner_id, comparison.loser_id])
            stored[comparison.judge_id, pair].append(comparison)
        for row in self.batch.comparisons:
            if self._is_allowed(ItemType.COMPARISONS, row.judge, row.winner, row.loser):
                by_pair[row.judge, frozenset([row.winner, row.loser])].append(row)
        for (judge, sides), rows in by_pair.items():
            keys = frozenset(self.projects[side].project.pk for side in sides)
            self._plan_pair(rows, stored.pop((self.judges[judge].pk, keys), []))
        listers = {self.judges[judge].pk for judge, _sides in by_pair}
        for comparison in (
            chain.from_iterable(stored.values()) if self.batch.is_ranked_lists else ()
        ):
            if comparison.imported and comparison.judge_id in listers:
                self.plan.remove(Comparison, comparison.pk)
                detail = _("No longer in its judge's list")
                self.report.matched(ItemType.COMPARISONS, _("Removed"), [detail])
        self.plan.after_save.append(lambda log: refresh_guide.enqueue(target.round.pk))

    def _plan_pair(self, rows: list[ImportedComparison], stored: list[Comparison]) -> None:
        before = [(c.winner_id, c.weight) for c in stored]
        is_same = before == [(self.projects[row.winner].project.pk, row.weight) for row in rows]
        is_own = not all(comparison.imported for comparison in stored)
        for comparison in [] if is_same or is_own else stored:
            self.plan.remove(Comparison, comparison.pk)
        for row in rows:
            judge, winner, loser = self.judges[row.judge], *map(self.projects.__getitem__, row[1:3])
            name = f"{judge}: {winner.version.title} > {loser.version.title}"
            if is_same:
                self.report.matched(ItemType.COMPARISONS, name)
            elif is_own:
                self._skip(ItemType.COMPARISONS, name, NOT_OVERWRITTEN)
            else:
                new = Comparison(judge=judge, made_at=row.made_at, weight=row.weight, imported=True)
                new.winner, new.winner_version = winner.project, winner.version
                new.loser, new.loser_version = loser.project, loser.version
                self.plan.add(new)
                kind = ChangeKind.CHANGED if stored else ChangeKind.CREATED
                self.report.add(ItemType.COMPARISONS, kind, name)

    def _is_allowed(
        self, item: ItemType, judge_row: ImportedPerson, *rows: ImportedProject
    ) -> bool:
        judge = self.judges[judge_row]
        for entry in map(self.projects.__getitem__, rows):
            if self.is_cleared.get((judge.external_id, entry.project.team.external_id)) is False:
                why = _("The judge has a conflict of interest with this team.")
            elif self.scope is not None and entry.project.pk not in self.scope:
                why = _("The project is not in this round.")
            else:
                continue
            self._skip(item, f"{judge}: {entry.version.title}", why)
            return False
        return True

    def _revise(self, review: Review, name: str, values: dict[str, object]) -> None:
        if review.submitted_at:
            columns = (*CONTENT, "submitted_at")
            self.plan.add(Revision(review=review, **{c: getattr(review, c) for c in columns}))
        before = review.marks
        # The rubric may be a new one, and is filled in once that is stored.
        self.plan.overwrite(review, **values, rubric=None)
        moves = [f"{k} {before[k]} → {m}" for k, m in review.marks.items() if before.get(k, m) != m]
        kind = ChangeKind.CHANGED if before else ChangeKind.CREATED
        self.report.add(ItemType.REVIEWS, kind, name, ", ".join(moves))

    def _skip(self, item: ItemType, name: str, why: object) -> None:
        self.report.warn(_("{name} is left out. {why}"), name=quoted(name, limit=120), why=why)
        self.report.skipped(item, name, why)

    def _enforce_conflicts(self, log: Log) -> None:
        for conflict in self.plan.added(ConflictOfInterest):
            about = {"person": conflict.judge.external_id, "team": conflict.team.external_id}
            log.record(actions.CONFLICT_DECLARED, note="", **about)
        for round in self.event.rounds.filter(published_at=None):
            enforce_conflicts(log, round)
