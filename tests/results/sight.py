from functools import cached_property

from django.contrib.auth.models import AnonymousUser

from evenhand.results.page import ResultsPage
from evenhand.results.release import board
from evenhand.results.selectors import published_results
from events.access import Access, access_to
from judging.modes import gather_inputs
from judging.selectors.runs import documents
from tests.results.oracle import Oracle, order_of


class Sight:
    """What organizers and visitors see at one moment, and what the oracle makes of it."""

    def __init__(self):
        self.visitor = access_to(AnonymousUser(), "hack")
        self.event = self.visitor.event
        self.oracle, self.results = Oracle(self.event), published_results(self.visitor)
        self.release = board(Access.for_operator(self.event))
        self.notices = [n.code for n in ResultsPage.opened_at(self.visitor, self.results).notices]
        self.states = {o.prize.external_id: o.state for o in self.release.outcomes}
        self.decided = {
            outcome.prize.external_id: {winner.id for winner in outcome.winners}
            for outcome in self.release.outcomes
            if outcome.is_decided
        }
        self.public = {}
        for award in self.results.prizes():
            winners = self.public.setdefault(award.prize.external_id, set())
            winners.update([award.project.external_id] if award.project else [])

    @property
    def outcome(self):
        return self.states, self.decided, self.public, self.notices

    @cached_property
    def inputs(self):
        return {round.external_id: gather_inputs(round) for round in self.event.rounds.all()}

    @cached_property
    def untruths(self):
        """The public prizes, rankings and tally that today's facts would not give."""
        orders = {round: order_of(inputs) for round, inputs in self.inputs.items()}
        found = self.oracle.wrong(self.public, orders)
        for shown in self.results.newest().values():
            round, then = shown.round.external_id, documents(shown.run).inputs
            is_reordered = list(order_of(then).ranked) != list(orders[round].ranked)
            if is_reordered or counted(then) != counted(self.inputs[round]):
                found[round] = "ranking"
        if tally := self.results.tally:
            shown = {row.id: row.votes for row in tally.standings}
            found |= {} if shown == self.oracle.count.votes else {"vote": "tally"}
        return found


def counted(inputs):
    return {(judge, project): marks for judge, project, marks in inputs["reviews"]}
