"""Works out who wins each prize. The board, the preview and publishing all ask `work_out`.

Prizes are filled from the top, in the organizers' order, and nothing decided about a lower prize
moves a higher one. So the outcome depends on what is known, and never on when it became known.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from evenhand.results.models import Basis, Decision
from evenhand.results.sources import Entrant, RunOrder, Sources
from events.models import Event, Prize
from judging.engine.allocation import Contest, propose_awards
from judging.engine.ranks import TIE_CHANCE
from judging.models import Round

RUNNERS_UP = 5


class State(TextChoices):
    DECIDED = "decided", _("Decided")
    CLOSE_CALL = "close_call", _("Too close to call")
    UNDECIDED = "undecided", _("Needs a decision")
    WAITING = "waiting", _("Waiting")


class PassedOver(NamedTuple):
    """A project that would have won, and the higher prize that it has instead, if that is why."""

    project: Entrant
    cause: str  # "ineligible", "ladder" or "limit".
    prize: Prize | None = None


@dataclass
class PrizeOutcome:
    """One prize's winners. Until it is decided, they are only a proposal."""

    prize: Prize
    round: Round
    basis: str
    state: State = State.DECIDED
    winners: list[Entrant] = field(default_factory=list)
    # What the scores or the votes alone say.
    proposed: list[Entrant] = field(default_factory=list)
    runners_up: list[Entrant] = field(default_factory=list)
    # From both sides of a close line, best first: each one's chance of beating the last winner.
    tied: dict[Entrant, float] = field(default_factory=dict)
    narrow: list[Entrant] = field(default_factory=list)  # Their lead in votes could be chance.
    passed_over: list[PassedOver] = field(default_factory=list)
    # Just behind the winners, and kept from tying with them only by a higher prize.
    held_rivals: list[Entrant] = field(default_factory=list)
    decision: Decision | None = None  # The one that it follows.
    lapsed: Decision | None = None  # One that no longer fits.
    # It goes to however many reach a score, or fit a budget.
    is_open_ended: bool = False
    waits_for: list[Prize] = field(default_factory=list)  # Empty if it is for its round or vote.

    @property
    def clear(self) -> list[Entrant]:
        return [project for project in self.proposed if project not in self.tied]

    @property
    def listed_winners(self) -> list[Entrant]:
        """The winners as the public gets them: by title, if their order would give ranks away."""
        hides_ranks = self.round.event.results_detail == Event.ResultsDetail.WINNERS
        if self.basis != Basis.PANEL and (hides_ranks or self.is_open_ended):
            return sorted(self.winners, key=attrgetter("title"))
        return self.winners

    @property
    def contested_places(self) -> int:
        return len(self.proposed) - len(self.clear)

    @property
    def is_decided(self) -> bool:
        return self.state == State.DECIDED

    @property
    def last_decision(self) -> Decision | None:
        """The one that is stored, whether or not it still fits."""
        return self.decision or self.lapsed

    @property
    def amounts(self) -> dict[str, str]:
        """What each winner gets from a budget, as text by project."""
        decided = self.last_decision.amounts if self.last_decision else {}
        return {winner.id: decided[winner.id] for winner in self.winners if winner.id in decided}

    @property
    def follows_panel(self) -> bool:
        return self.basis == Basis.PANEL and self.decision is not None

    @property
    def has_open_tie(self) -> bool:
        return bool(self.tied) and self.basis == Basis.SCORES and not self.decision

    def is_shared_by(self, winner: Entrant) -> bool:
        if self.is_open_ended or len(self.winners) <= self.prize.places:
            return False
        return not (self.basis == Basis.SCORES and winner in self.clear)

    def overrides(self, winners: Collection[Entrant]) -> bool:
        """Return whether these winners go against the scores or the votes, beyond sharing."""
        if self.prize.decided_by == Prize.Decider.PANEL or not self.proposed:
            return False
        given, proposed = _entries(winners), _entries(self.proposed)
        return not proposed <= given <= proposed | _entries(self.tied)


def work_out(sources: Sources) -> list[PrizeOutcome]:
    """Return every prize's outcome, in the organizers' order."""
    holdings, outcomes = Holdings(sources.event.max_prizes_per_team), []
    for prize in sources.prizes:
        outcome = _fill(prize, sources, holdings)
        if waits_for := holdings.open_prizes_affecting(outcome):
            outcome.state, outcome.waits_for = State.WAITING, waits_for
        holdings.add(outcome, _possible_winners(outcome, sources))
        outcomes.append(outcome)
    return outcomes


def obstacles(
    higher: Iterable[PrizeOutcome], prize: Prize, winners: list[Entrant]
) -> list[PassedOver]:
    """Return those of the winners who cannot have the prize on top of these higher ones."""
    holdings = Holdings(prize.event.max_prizes_per_team)
    for outcome in higher:
        holdings.add(outcome, possible=())
    return _allowed(prize, winners, holdings)[1]


class Holdings:
    """What the higher prizes have given, and what those that are still open could give."""

    def __init__(self, limit: int | None) -> None:
        self.limit = limit
        # These two count an open prize's proposal, so that lower prizes can be proposed too.
        self.places: dict[tuple[str, int], Prize] = {}
        self.wins: dict[int, list[Prize]] = defaultdict(list)
        self._decided_wins = Counter[int]()
        self._open: list[tuple[Prize, set[int], Counter[int]]] = []

    def add(self, outcome: PrizeOutcome, possible: Collection[Entrant]) -> None:
        prize = outcome.prize
        for winner in outcome.winners:
            self.wins[winner.team].append(prize)
            if prize.ladder:
                self.places[prize.ladder, winner.original] = prize
        if outcome.is_decided:
            self._decided_wins.update(winner.team for winner in outcome.winners)
        elif prize.ladder or self.limit:
            self._open.append((prize, _entries(possible), Counter(p.team for p in possible)))

    def obstacle(
        self, prize: Prize, project: Entrant, beside: Iterable[Entrant] = ()
    ) -> PassedOver | None:
        """Return why the project cannot have the prize, `beside` those who have it already."""
        if not project.is_standing:
            return PassedOver(project, "ineligible")
        if higher := self.places.get((prize.ladder, project.original)):
            return PassedOver(project, "ladder", higher)
        wins = self.wins.get(project.team, []) + [prize for p in beside if p.team == project.team]
        if self.limit and len(wins) >= self.limit:
            return PassedOver(project, "limit", wins[-1])
        return None

    def open_prizes_affecting(self, outcome: PrizeOutcome) -> list[Prize]:
        """Return the open prizes that could take, or set free, a project that this one rests on."""
        skipped = (passed.project for passed in outcome.passed_over if passed.prize)
        involved = {
            *outcome.winners,
            *skipped,
            *(() if outcome.follows_panel else [*outcome.tied, *outcome.held_rivals]),
        }
        at_limit = {
            team
            for team, here in Counter(project.team for project in involved).items()
            if self.limit
            and self._decided_wins[team] < self.limit
            and self._decided_wins[team] + here + sum(teams[team] for *_, teams in self._open)
            > self.limit
        }
        ladder, entries = outcome.prize.ladder, _entries(involved)
        return [
            prize
            for prize, possible, teams in self._open
            if (ladder and prize.ladder == ladder and possible & entries) or at_limit & teams.keys()
        ]


def _possible_winners(outcome: PrizeOutcome, sources: Sources) -> list[Entrant]:
    """Return who could end up with the prize. Only a decision against the scores adds to them."""
    prize = outcome.prize
    if outcome.is_decided or (outcome.follows_panel and not outcome.waits_for):
        return outcome.winners
    if outcome.state == State.CLOSE_CALL:
        return [*outcome.clear, *outcome.tied]
    standing = [project for project in sources.entrants(prize) if project.is_standing]
    if prize.kind == Prize.Kind.COMMUNITY or sources.leaves_to_people(prize):
        return standing
    judged = sources.in_round(outcome.round)
    return [project for project in standing if project.id in judged or project in outcome.winners]


def _fill(prize: Prize, sources: Sources, holdings: Holdings) -> PrizeOutcome:
    """Return the prize's outcome, given the higher ones."""
    round, entrants = sources.round_of(prize), sources.entrants(prize)
    decision = sources.decisions.get(prize.pk)
    outcome = PrizeOutcome(prize, round, Basis.SCORES, lapsed=decision)
    competing = {project.id for project in entrants if project.is_standing}
    outcome.is_open_ended = prize.min_score is not None or prize.pk in sources.budgets
    if prize.kind == Prize.Kind.COMMUNITY:
        outcome.basis, is_due = Basis.VOTE, sources.votes is not None
        _propose_by_votes(outcome, sources, holdings)
        if not sources.event.has_vote:
            outcome.state, is_due = State.UNDECIDED, True
    else:
        order, is_due = sources.orders.get(round.pk), round.pk in sources.orders
        if prize.pk in sources.budgets:
            pass  # `evenhand.results.funding` proposes, and people decide.
        elif order and order.rows and prize.min_score is not None:
            _propose_by_threshold(outcome, order.reaching(prize.min_score), entrants, holdings)
        elif order and order.rows:
            _propose_by_scores(outcome, order, entrants, holdings)
        elif competing:
            outcome.state = State.UNDECIDED
    outcome.winners = outcome.proposed
    if sources.leaves_to_people(prize):
        outcome.basis, outcome.state, outcome.winners = Basis.PANEL, State.UNDECIDED, []
    if decision:
        ids = [*decision.winners, *decision.reserves]
        named = [sources.projects[id] for id in ids if id in sources.projects]
        named = [project._replace(is_standing=project.id in competing) for project in named]
        if decision.kind == Decision.Kind.PANEL:
            _follow_panel(outcome, decision, named, holdings)
        else:
            _settle_close_call(outcome, decision, named, holdings)
    if outcome.basis == Basis.PANEL:
        is_due = round.pk in sources.orders
    if not is_due:
        outcome.state = State.WAITING
    return outcome


class _Field(NamedTuple):
    """The projects that could take one prize, as the engine asks for them."""

    ranked: list[Any]
    chance_to_beat: Callable[[Any, Any], float]


def _propose_by_scores(
    outcome: PrizeOutcome, order: RunOrder, entrants: list[Entrant], holdings: Holdings
) -> None:
    prize, by_id = outcome.prize, {project.id: project for project in entrants}
    # Copies that were merged after the run are ranked apart in it, and the better one stands.
    entries: dict[int, Entrant] = {}
    for project in (by_id[id] for id in order.rows if id in by_id):
        entries.setdefault(project.original, project)
    free = [project for project in entries.values() if not holdings.obstacle(prize, project)]
    is_hint = prize.decided_by == Prize.Decider.PANEL  # No close call is worth a fit, then.
    chance_to_beat = (lambda *pair: 0.0) if is_hint else order.chance_to_beat
    [proposal] = propose_awards(
        _Field([project.id for project in free], chance_to_beat),
        [Contest(prize.pk, prize.places)],
        teams={project.id: project.team for project in free},
        limit=holdings.limit,
        won={team: len(prizes) for team, prizes in holdings.wins.items()},
    )
    outcome.proposed = [by_id[str(id)] for id in proposal.winners]
    outcome.tied = {by_id[str(id)]: chance for id, chance in proposal.tied}
    outcome.state = State.CLOSE_CALL if outcome.tied else State.DECIDED
    _note_the_others(
        outcome,
        list(entries.values()),
        holdings,
        ties=lambda winner, rival: chance_to_beat(rival, winner) >= TIE_CHANCE,
    )


def _propose_by_threshold(
    outcome: PrizeOutcome, reaching: list[str], entrants: list[Entrant], holdings: Holdings
) -> None:
    by_id = {project.id: project for project in entrants}
    named = [by_id[id] for id in reaching if id in by_id]
    outcome.proposed, outcome.passed_over = _allowed(outcome.prize, named, holdings)


def _propose_by_votes(outcome: PrizeOutcome, sources: Sources, holdings: Holdings) -> None:
    """Equal votes share the prize, and so may leads that could be chance."""
    if (votes := sources.votes) is None:
        return
    prize, winners = outcome.prize, outcome.proposed
    ranked = [sources.projects[id] for id in votes.order]
    ties = partial(votes.is_level, loosely=sources.share_narrow)
    for project in ranked:
        if holdings.obstacle(prize, project, beside=winners):
            continue
        last = winners[prize.places - 1] if len(winners) >= prize.places else None
        if last and not ties(last.id, project.id):
            narrow = (w for w in winners if not votes.is_clear(w.id, project.id))
            outcome.narrow = [] if sources.share_narrow else list(narrow)
            break
        winners.append(project)
    _note_the_others(outcome, ranked, holdings, ties)


def _note_the_others(
    outcome: PrizeOutcome,
    ranked: list[Entrant],
    holdings: Holdings,
    ties: Callable[[str, str], bool],
) -> None:
    """List who was passed over on the way to the last winner, and who comes next."""
    prize, winners = outcome.prize, outcome.proposed
    is_full = len(winners) >= prize.places
    end = ranked.index(winners[-1]) if is_full else len(ranked)
    above = (holdings.obstacle(prize, p, beside=winners) for p in ranked[:end] if p not in winners)
    outcome.passed_over = list(filter(None, above))
    below = (p for p in ranked[end + 1 :] if not holdings.obstacle(prize, p))
    outcome.runners_up = list(islice(below, RUNNERS_UP))
    behind = filter(None, (holdings.obstacle(prize, p, beside=winners) for p in ranked[end + 1 :]))
    held = (passed.project for passed in behind if passed.prize)
    outcome.held_rivals = [p for p in held if ties(winners[prize.places - 1].id, p.id)]


def _follow_panel(
    outcome: PrizeOutcome, decision: Decision, named: list[Entrant], holdings: Holdings
) -> None:
    kept, dropped = _allowed(outcome.prize, named, holdings, most=len(decision.winners))
    if len(kept) >= min(len(decision.winners), outcome.prize.places):
        outcome.state, outcome.decision, outcome.lapsed = State.DECIDED, decision, None
    elif kept or any(passed.prize for passed in dropped):
        outcome.state = State.UNDECIDED
    else:
        # Its winners are all out of the event, so it falls back to whoever else decides it.
        outcome.passed_over = list(dict.fromkeys([*dropped, *outcome.passed_over]))
        return
    outcome.basis, outcome.winners, outcome.passed_over = Basis.PANEL, kept, dropped


def _settle_close_call(
    outcome: PrizeOutcome, decision: Decision, named: list[Entrant], holdings: Holdings
) -> None:
    kept, dropped = _allowed(outcome.prize, named, holdings)
    if decision.kind == Decision.Kind.ORDER:
        fits = set(kept) == set(outcome.proposed)
    else:
        within = set(outcome.clear) <= set(kept) <= {*outcome.clear, *outcome.tied}
        fits = within and len(kept) >= len(outcome.proposed)
    if fits and outcome.state == State.CLOSE_CALL and decision.terms == outcome.prize.terms:
        outcome.state, outcome.winners = State.DECIDED, kept
        outcome.decision, outcome.lapsed = decision, None
        outcome.passed_over = list(dict.fromkeys([*outcome.passed_over, *dropped]))


def _allowed(
    prize: Prize, named: list[Entrant], holdings: Holdings, most: int | None = None
) -> tuple[list[Entrant], list[PassedOver]]:
    """Split the projects that a decision names into those that can have the prize, and the rest."""
    kept, dropped = dict[int, Entrant](), list[PassedOver]()
    of_team: dict[int, list[Entrant]] = defaultdict(list)  # A budget can name thousands.
    for project in named:
        if len(kept) == most:
            break
        if passed := holdings.obstacle(prize, project, beside=of_team[project.team]):
            dropped.append(passed)
        elif project.original not in kept:
            kept[project.original] = project
            of_team[project.team].append(project)
    return list(kept.values()), dropped


def _entries(projects: Iterable[Entrant]) -> set[int]:
    return {project.original for project in projects}
