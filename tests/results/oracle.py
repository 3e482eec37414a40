"""Says who should win, from the documented rules and plain rows, without the outcome's code.

It knows nothing of waiting, or of what happened first. It fills every prize, an open one in some
way that could still come true, so that a prize which was given too early shows as a wrong one.
"""

import json
from collections import Counter
from functools import lru_cache

from evenhand.core.hashing import canonical_json
from evenhand.results.models import Decision
from judging.inputs import ordering_of
from voting.counting import VoteCount


def order_of(inputs):
    """The engine's ranking of these inputs."""
    return _order_of(canonical_json(inputs))


@lru_cache(maxsize=32)
def _order_of(document):
    return ordering_of(json.loads(document))


def is_close(order, project, leader):
    return project in order.ranked and order.chance_to_beat(project, leader) >= 0.1


class Oracle:
    """The event at one moment. Winners are `{prize's id: {project's id}}` throughout."""

    def __init__(self, event):
        self.limit = event.max_prizes_per_team
        self.prizes = list(event.prizes.prefetch_related("projects", "rounds"))
        self.projects = {p.external_id: p for p in event.projects.select_related("duplicate_of")}
        copies = (project for project in self.projects.values() if project.duplicate_of)
        self.merged_teams = [{copy.team_id, copy.duplicate_of.team_id} for copy in copies]
        decisions = Decision.objects.filter(prize__event=event).order_by("pk")
        self.decisions = {decision.prize_id: decision for decision in decisions}
        self.shares_narrow = event.poll.share_narrow
        self.count = VoteCount(
            {self.entry(id): 1 for id in ballot.choices if self.stands(id)}
            for ballot in event.ballots.exclude(verdict__kind="void")
        )

    def entry(self, id):
        """The id that merged copies share."""
        return (self.projects[id].duplicate_of or self.projects[id]).external_id

    def team(self, id):
        """Teams that handed in copies of one entry are one team."""
        teams = {self.projects[id].team_id}
        for _pass in self.projects:
            for pair in self.merged_teams:
                teams |= pair if pair & teams else set()
        return min(teams)

    def stands(self, id):
        return self.projects[id].status == "submitted"

    def competes(self, id, prize):
        copies = [p for other, p in self.projects.items() if self.entry(other) == self.entry(id)]
        return self.stands(id) and any(
            copy.track_id == prize.track_id
            if prize.kind == "track"
            else prize.kind != "opt_in" or copy in prize.projects.all()
            for copy in copies
        )

    def round_of(self, prize):
        return next((round.external_id for round in prize.rounds.all()), "main")

    def placed_twice(self, winners):
        """The entries that hold one prize twice, or two places on one ladder."""
        places = Counter(
            (self.entry(id), (p.kind, p.track_id) if p.is_place and p.kind != "opt_in" else p.pk)
            for p in self.prizes
            for id in winners.get(p.external_id, ())
        )
        return [entry for (entry, _ladder), times in places.items() if times > 1]

    def over_limit(self, winners):
        teams = Counter(self.team(id) for ids in winners.values() for id in ids)
        return [team for team, prizes in teams.items() if self.limit and prizes > self.limit]

    def wrong(self, claimed, orders):
        """The claimed prizes that should go to others, with those others, given rounds' orders."""
        given, undecided = {}, set()
        for prize in self.prizes:
            id, claim = prize.external_id, claimed.get(prize.external_id)
            given[id], is_decided = self._fill(prize, given, orders, claim)
            undecided |= set() if is_decided else {id}
        due = given | dict.fromkeys(undecided, "nobody yet")
        return {id: (claim, due[id]) for id, claim in claimed.items() if claim != due[id]}

    def _fill(self, prize, given, orders, claim):
        decision = self.decisions.get(prize.pk)
        wanted = [*decision.winners, *decision.reserves] if decision else []
        named = self._free(prize, given, wanted)[: len(decision.winners) if decision else 0]
        if decision and decision.kind == "panel":
            if len(named) >= min(len(decision.winners), prize.places):
                return set(named), True
            if any(self.competes(id, prize) for id in wanted):
                return set(named), False
        if prize.kind == "community":
            return self._by_votes(prize, given), prize.decided_by != "panel"
        if hasattr(prize, "budget"):
            return set(), False
        order = orders.get(self.round_of(prize))
        if prize.min_score is not None:
            scored = order.rows() if order else []
            reaching = [
                r["id"] for r in scored if r["rank"] and round(r["score"], 2) >= prize.min_score
            ]
            return set(self._free(prize, given, reaching)), prize.decided_by != "panel"
        leaders = self._free(prize, given, order.ranked if order else [])[: prize.places]
        is_settled = decision and claim == set(named) and len(named) >= len(leaders) > 0
        if is_settled and all(is_close(order, id, leaders[-1]) for id in claim - set(leaders)):
            return claim, prize.decided_by != "panel"
        return set(leaders), prize.decided_by != "panel"

    def _by_votes(self, prize, given):
        ranked = self._free(prize, given, self.count.order)
        winners, rest = ranked[: prize.places], ranked[prize.places :]
        for id in rest:
            if not self.count.is_level(ranked[prize.places - 1], id, loosely=self.shares_narrow):
                break
            winners.append(id)
        return set(winners)

    def _free(self, prize, given, ids):
        """Those of the projects that can have the prize, each beside those before it."""
        free = []
        for id in ids:
            trial = given | {prize.external_id: {*free, id}}
            if self.competes(id, prize) and not (
                self.placed_twice(trial) or self.over_limit(trial)
            ):
                free.append(id)
        return free
