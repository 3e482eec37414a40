"""The round that a file's verdicts go into, and what has to change about it first."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.batch import Batch
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.report import ChangeKind, Thing
from judging.models import Comparison, Criterion, Review, Round, Rubric
from judging.scoresheets.dogfood import MAX_NAME
from judging.services.rounds import add_round, require_unpublished, update_round
from judging.services.rubrics import MAX_STEPS, revise_rubric


@dataclass
class Target:
    round: Round  # Unsaved, if it is yet to be added.
    # From the key of each of the file's criteria to the round's.
    criteria: dict[str, Criterion] = field(default_factory=dict)
    new_rubric: Sequence[Criterion] = ()

    def scope(self) -> set[int] | None:
        """The keys of its projects, unless it is for them all."""
        if self.round.scope == Round.Scope.EVENT:
            return None
        return set(self.round.projects().values_list("pk", flat=True))


def plan_round(plan: ImportPlan, batch: Batch, wanted: str) -> Target | None:
    """None while there is a question about it."""
    mode = Round.Mode.PAIRWISE if batch.comparisons else Round.Mode.RUBRIC
    target = Target(round := _choose(plan, wanted, mode))
    require_unpublished(round)
    has_begun = bool(round.pk) and round.has_begun()
    if round.mode != mode and has_begun:
        problem = _(
            "In the round {round}, judging has begun in another way than the file's. Give --round "
            "with another round, or with a name for a new one."
        )
        plan.ask(problem.format(round=quoted(round.name)))
        return None
    if batch.reviews and not _settle_rubric(plan, batch, target, has_begun=has_begun):
        return None
    changes = [str(_rubric_of(target.new_rubric))] if target.new_rubric else []
    if round.mode != mode:
        changes.append(str(mode.label))
        if round.reviews.exists():
            plan.warn(_("The round's assignments go, as its way of judging changes."))
    if round.pk:
        plan.tell_changes(Thing.ROUNDS, round, changes)
        if changes and not plan.is_new_event:
            warning = _("The round {round} changes to suit the file: {changes}.")
            plan.warn(warning.format(round=quoted(round.name), changes="; ".join(changes)))
    else:
        plan.tell(Thing.ROUNDS, ChangeKind.CREATED, round, ", ".join(changes))
    plan.beforehand.append(lambda log: _prepare(plan, target, mode))
    return target


def fits_a_rubric(criterion: Criterion) -> bool:
    return 0 <= criterion.low < criterion.high <= MAX_STEPS


def _choose(plan: ImportPlan, wanted: str, mode: str) -> Round:
    rounds = list(plan.event.rounds.select_related("rubric"))
    if not wanted:
        first, fitting = rounds[0], [round for round in rounds if round.mode == mode]
        return fitting[0] if len(fitting) == 1 else first
    for round in rounds:
        if wanted == round.external_id or fold(wanted) == fold(round.name):
            return round
    if len(wanted) > MAX_NAME:
        raise Invalid({"round": [_("A round's name has at most %d characters.") % MAX_NAME]})
    return Round(event=plan.event, name=wanted, mode=mode)


def _settle_rubric(plan: ImportPlan, batch: Batch, target: Target, *, has_begun: bool) -> bool:
    """The round's rubric if the file fits it, else the file's unless the round has its own."""
    round = target.round
    present = round.rubric.criteria if round.pk else []
    if not batch.criteria:  # Reviews that have no mark yet.
        target.criteria = {criterion.key: criterion for criterion in present}
        return bool(present)
    named = {fold(name): c for c in present for name in (c.key, c.label)}
    matched = {
        c.key: own
        for c in batch.criteria
        if (own := named.get(fold(c.key)) or named.get(fold(c.label)))
        and (own.marks == c.marks or not batch.states_scales)
    }
    if len(batch.criteria) == len(present) == len({own.key for own in matched.values()}):
        target.criteria = matched
        if _shares(batch.criteria) != _shares([matched[c.key] for c in batch.criteria]):
            plan.warn(_("The round's own weights apply: %s.") % round.rubric)
        return True
    if has_begun or (round.pk and round.rubric.number > 1):
        problem = _(
            "The file's criteria are {theirs}, but the round {round} has {ours}. Rename the "
            "columns, choose them with --scores, or give --round a name for a new round."
        )
        theirs, ours = (listed(map(_with_scale, some)) for some in (batch.criteria, present))
        plan.ask(problem.format(theirs=theirs, round=quoted(round.name), ours=ours))
        return False
    if unfit := [c for c in batch.criteria if not fits_a_rubric(c)]:
        problem = _("A rubric's marks lie within 0 to 100, and those of {names} do not.")
        plan.ask(problem.format(names=listed(map(_with_scale, unfit))))
        return False
    target.criteria, target.new_rubric = {c.key: c for c in batch.criteria}, batch.criteria
    return True


def _prepare(plan: ImportPlan, target: Target, mode: str) -> None:
    access, round = plan.access, target.round
    if round.pk:
        round = update_round(access, round_id=round.external_id, changes={"mode": mode})
    else:
        round = add_round(access, values={"name": round.name, "mode": mode})
    if target.new_rubric:
        criteria = [asdict(criterion) for criterion in target.new_rubric]
        round.rubric = revise_rubric(access, round_id=round.external_id, criteria=criteria)
    target.round = round
    for comparison in plan.added(Comparison):
        comparison.round_id = round.pk
    for review in [*plan.added(Review), *plan.updated(Review)]:
        review.round_id, review.rubric = round.pk, round.rubric


def _rubric_of(criteria: Sequence[Criterion]) -> Rubric:
    return Rubric(definition=[asdict(criterion) for criterion in criteria])


def _shares(criteria: Sequence[Criterion]) -> list[str]:
    return [f"{share:.3f}" for _criterion, share in _rubric_of(criteria).shares]


def _with_scale(criterion: Criterion) -> str:
    return f"{criterion.label} ({criterion.low}-{criterion.high})"
