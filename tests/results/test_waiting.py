"""Thousands of events without a database: a prize that is called decided stays as it is."""

import random
from statistics import NormalDist

from evenhand.results.models import Decision
from evenhand.results.outcome import State, obstacles, work_out
from evenhand.results.sources import Entrant, Sources
from events.models import Event, Prize
from judging.models import Round
from voting.counting import VoteCount

KINDS = ["overall", "overall", "overall", "track", "opt_in", "community"]


class Order:
    def __init__(self, scores):
        self.rows = dict(sorted(scores.items(), key=lambda row: -row[1]))

    def chance_to_beat(self, project, rival):
        return NormalDist(sigma=0.3).cdf(self.rows[project] - self.rows[rival])


class RandomEvent:
    """Seven projects, three rounds and five prizes, of which ever more becomes known."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.event = Event(pk=1, has_vote=True, max_prizes_per_team=chance.choice([None, 1, 1, 2]))
        self.projects = {
            id: Entrant(pk, id, id, chance.choice([pk, pk, 0]), pk % 2, pk, chance.random() < 0.9)
            for pk, id in enumerate("abcdefg")
        }
        self.rounds = [Round(pk=pk) for pk in range(3)]
        fields = [[*self.projects], *(chance.sample([*self.projects], 4) for _final in range(2))]
        self.orders = [Order({id: chance.uniform(1, 5) for id in field}) for field in fields]
        self.votes = VoteCount({id: 1} for id in chance.choices([*self.projects], k=9))
        self.prizes = [self._prize(pk) for pk in range(5)]
        self.round_of = {prize: chance.choice(self.rounds) for prize in self.prizes}
        self.unknown, self.decisions = chance.sample([0, 1, 2, "vote"], chance.randrange(4)), {}

    def _prize(self, pk):
        chance, kind = self.chance, self.chance.choice(KINDS)
        return Prize(
            pk=pk,
            event=self.event,
            kind=kind,
            track_id=1 if kind == "track" else None,
            places=chance.choice([1, 1, 2]),
            is_place=chance.random() < 0.7,
            decided_by="panel" if chance.random() < 0.1 else "scores",
        )

    def outcomes(self):
        orders = {pk: order for pk, order in enumerate(self.orders) if pk not in self.unknown}
        sources = Sources(self.event, orders, None if "vote" in self.unknown else self.votes)
        vars(sources).update(
            prizes=self.prizes,
            projects=self.projects,
            decisions=self.decisions,
            budgets={},
            round_of=self.round_of.get,
            entrants=self.entrants,
            in_round=lambda round: set(self.orders[round.pk].rows),
        )
        return work_out(sources)

    def entrants(self, prize):
        ids = {"track": "bdf", "opt_in": "abce"}.get(prize.kind, self.projects)
        return [self.projects[id] for id in ids]

    def learn(self, outcomes):
        """Bring in a round or the vote, or settle an open prize. False means that none is left."""
        chance = self.chance
        open = [o for o in outcomes if o.state in (State.CLOSE_CALL, State.UNDECIDED)]
        if self.unknown and (not open or chance.random() < 0.5):
            self.unknown.pop()
            return True
        if open:
            outcome = chance.choice(open)
            prize, is_tie = outcome.prize, outcome.state == State.CLOSE_CALL
            if is_tie:
                size = chance.randint(outcome.contested_places, len(outcome.tied))
                winners = outcome.clear + chance.sample([*outcome.tied], size)
            else:
                winners = chance.sample(self.entrants(prize), chance.randrange(3))
            if not obstacles(outcomes[: prize.pk], prize, winners):
                kind, ids = "tie" if is_tie else "panel", [winner.id for winner in winners]
                self.decisions[prize.pk] = Decision(kind=kind, winners=ids, terms=prize.terms)
        return bool(open)


def test_nothing_that_becomes_known_later_changes_a_decided_prize():
    for seed in range(2000):
        event, before = RandomEvent(seed), {}
        while True:
            outcomes = event.outcomes()
            decided = {o.prize.pk: {w.id for w in o.winners} for o in outcomes if o.is_decided}
            assert before.items() <= decided.items(), seed
            before = decided
            if not event.learn(outcomes):
                break
        assert len(decided) == len(event.prizes), seed
