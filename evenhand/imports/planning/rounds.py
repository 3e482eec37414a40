"""Plans the round that a file's reviews or comparisons go into, and its rubric."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid
from evenhand.core.models import max_length
from evenhand.core.tabular.reader import listed, quoted
from evenhand.core.text import fold
from evenhand.imports.planning.plan import ImportPlan
from evenhand.imports.report import ItemType
from judging.models import Comparison, Criterion, Review, Round, Rubric
from judging.models.criteria import LARGEST_MARK
from judging.services.rounds import add_round, require_no_meeting, require_unpublished, update_round
from judging.services.rubrics import revise_rubric


@dataclass
class TargetRound:
    round: Round  # Unsaved, if it is yet to be added.
    # From the key of each of the file's criteria to the round's.
    criteria: dict[str, Criterion] = field(default_factory=dict)
    new_rubric: Sequence[Criterion] = ()
    turned: set[str] = field(default_factory=set)  # The file's criteria that run the other way.
    uncounted: Sequence[Criterion] = ()  # The round's items that other columns may fill.

    def scope(self) -> set[int] | None:
        """Return the keys of its projects, or None if it is for them all."""
        if self.round.scope == Round.Scope.EVENT:
            return None
        return set(self.round.projects().values_list("pk", flat=True))


def plan_round(plan: ImportPlan) -> TargetRound | None:
    """Return the round for the batch, or None while there is a question about it."""
    mode = Round.Mode.PAIRWISE if plan.batch.comparisons else Round.Mode.RUBRIC
    target = TargetRound(round := _find_round(plan, plan.options.round, mode))
    require_unpublished(round)
    require_no_meeting(round)
    has_begun = bool(round.pk) and round.has_begun()
    if round.mode != mode and has_begun:
        problem = _(
            "In the round {round}, judging has begun in another way than the file's. Give --round "
            "with another round, or with a name for a new one."
        )
        plan.report.ask(problem, round=quoted(round.name))
        return None
    if plan.batch.reviews and not _plan_rubric(plan, target, has_begun=has_begun):
        return None
    changes = (
        [str(Rubric.of(target.new_rubric, points=plan.batch.points))] if target.new_rubric else []
    )
    if round.mode != mode:
        changes.append(str(mode.label))
        if round.reviews.exists():
            plan.report.warn(_("The round's assignments go, as its way of judging changes."))
    if round.pk:
        plan.report.matched(ItemType.ROUNDS, round, changes)
        if changes and not plan.first_round:
            warning = _("The round {round} changes to suit the file: {changes}.")
            plan.report.warn(warning, round=quoted(round.name), changes="; ".join(changes))
    else:
        plan.report.created(ItemType.ROUNDS, round, ", ".join(changes))
    plan.before_save.append(lambda log: _save_round(plan, target, mode))
    return target


def is_valid_criterion(criterion: Criterion) -> bool:
    return bool(criterion.hundredths)


def _find_round(plan: ImportPlan, wanted: str, mode: str) -> Round:
    rounds = (
        [plan.first_round] if plan.first_round else list(plan.event.rounds.select_related("rubric"))
    )
    if not wanted:
        first, fitting = rounds[0], [round for round in rounds if round.mode == mode]
        return fitting[0] if len(fitting) == 1 else first
    for round in rounds:
        if wanted == round.external_id or fold(wanted) == fold(round.name):
            return round
    if len(wanted) > (limit := max_length(Round, "name")):
        raise Invalid({"round": [_("A round's name has at most %d characters.") % limit]})
    return Round(event=plan.event, name=wanted, mode=mode)


def _plan_rubric(plan: ImportPlan, target: TargetRound, *, has_begun: bool) -> bool:
    """Match the file's criteria to the round's, or replace an unused rubric. False if neither."""
    round, batch = target.round, plan.batch
    present = round.rubric.criteria if round.pk else []
    if not batch.criteria:  # Reviews that have no mark yet.
        target.criteria = {criterion.key: criterion for criterion in present}
        return bool(present)
    named = {fold(name): c for c in present for name in (c.key, c.label)}
    matched = {
        c.key: own
        for c in batch.criteria
        if (own := named.get(fold(c.key)) or named.get(fold(c.label)))
        and (own.ends == c.ends or not batch.has_scales)
    }
    filled = {own.key for own in matched.values()}
    if len(batch.criteria) == len(filled) and all(c.key in filled for c in present if c.counts):
        target.criteria = matched
        target.uncounted = [item for item in round.rubric.items if item.key not in filled]
        target.turned = {
            c.key
            for c in batch.criteria
            if c.key not in batch.undirected and c.lower_is_better != matched[c.key].lower_is_better
        }
        in_round = [matched[c.key] for c in batch.criteria]
        if _shares(batch.criteria, batch.points) != _shares(in_round, round.rubric.points):
            plan.report.warn(_("The round's own weights apply: {rubric}."), rubric=round.rubric)
        return True
    if has_begun or (round.pk and round.rubric.number > 1):
        problem = _(
            "The file's criteria are {theirs}, but the round {round} has {ours}. Rename the "
            "columns, choose them with --scores, or give --round a name for a new round."
        )
        theirs, ours = (listed(map(_with_scale, some)) for some in (batch.criteria, present))
        plan.report.ask(problem, theirs=theirs, round=quoted(round.name), ours=ours)
        return False
    if unfit := [c for c in batch.criteria if not is_valid_criterion(c)]:
        problem = _("A rubric's marks lie within ±{limit:,}, and those of {names} do not.")
        plan.report.ask(problem, limit=LARGEST_MARK, names=listed(map(_with_scale, unfit)))
        return False
    target.criteria, target.new_rubric = {c.key: c for c in batch.criteria}, batch.criteria
    return True


def _save_round(plan: ImportPlan, target: TargetRound, mode: str) -> None:
    access, round = plan.access, target.round
    if round.pk:
        round = update_round(access, round_id=round.external_id, changes={"mode": mode})
    else:
        round = add_round(access, values={"name": round.name, "mode": mode})
    if target.new_rubric:
        criteria = [asdict(criterion) for criterion in target.new_rubric]
        round.rubric = revise_rubric(
            access, round_id=round.external_id, criteria=criteria, points=plan.batch.points
        )
    target.round = round
    for comparison in plan.added(Comparison):
        comparison.round_id = round.pk
    for review in [*plan.added(Review), *plan.updated(Review)]:
        review.round_id, review.rubric = round.pk, round.rubric


def _shares(criteria: Sequence[Criterion], points: bool) -> list[str]:
    return [f"{share:.3f}" for _criterion, share in Rubric.of(criteria, points=points).shares]


def _with_scale(criterion: Criterion) -> str:
    return f"{criterion.label} ({criterion.low}-{criterion.high})"
