"""Works out whom an announcement goes to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evenhand.announcements.models import FIXED_GROUPS, Group
from evenhand.core.errors import Conflict
from evenhand.results.selectors import PublishedResults, pending_rounds, published_results
from events.access import Access
from events.models import Event, Person, Role
from judging.models import Round
from submissions.models import Membership

ROLES: dict[Group, Sequence[str]] = {
    Group.EVERYONE: Role.values,
    Group.JUDGES: [Role.JUDGE],
    Group.TEAMS: [Role.PARTICIPANT],
}


@dataclass(frozen=True)
class Outcomes:
    """What the published results say of the teams that are still in the event, by key."""

    entered: set[int]
    won: dict[int, list[str]]  # The prizes' names, with any amounts.
    waiting: set[int]

    @classmethod
    def of(cls, event: Event, results: PublishedResults) -> "Outcomes":
        standing = dict(event.projects.submitted().values_list("external_id", "team"))
        won: dict[int, list[str]] = {}
        for award in results.prizes():
            if award.project and (team := standing.get(award.project.external_id)):
                amount = f" ({award.amount_in_words})" if award.amount else ""
                won.setdefault(team, []).append(f"{award.prize_name}{amount}")
        waiting = {standing[id] for id in results.waitlist() if id in standing}
        return cls(set(standing.values()), won, waiting)

    def contradict(self, audience: str, team: int, prizes: str) -> bool:
        """Return whether a team no longer has the outcome of which it was told."""
        if audience == Group.WINNERS:
            # A further prize leaves the letter true.
            held = ", ".join(self.won.get(team, ()))
            return not set(prizes.split(", ")) <= set(held.split(", "))
        if audience == Group.WAITLIST:
            return team not in self.waiting
        return audience == Group.OTHERS and (team in self.won or team in self.waiting)


def addressed_teams(access: Access, audience: str) -> dict[int, list[str]]:
    """Return a fixed group's teams by key, each with the names of the prizes that it won."""
    if audience not in FIXED_GROUPS:
        return {}
    if audience == Group.FINALISTS:
        finals = access.event.rounds.filter(scope=Round.Scope.SHORTLIST, tie_break_for=None)
        if (final := finals.order_by("pk").last()) is None:
            raise Conflict(_("The event has no final yet."), code="no_final")
        return {team: [] for team in final.projects().values_list("team", flat=True)}
    results = published_results(access)
    # A team has not lost while any prize is still to come.
    awaits_vote = access.event.has_vote and not results.tally
    is_over = not (awaits_vote or pending_rounds(access.event).exists())
    if not (results and (is_over or audience == Group.WINNERS)):
        message = _("This message depends on the results, so publish all of them first.")
        raise Conflict(message, code="results_not_published")
    outcomes = Outcomes.of(access.event, results)
    if audience == Group.WINNERS:
        return outcomes.won
    others = outcomes.entered - outcomes.waiting - outcomes.won.keys()
    teams = outcomes.waiting if audience == Group.WAITLIST else others
    return {team: [] for team in sorted(teams)}


def people_in(event: Event, audience: str, teams: Collection[int]) -> QuerySet[Person]:
    """Return the group's people. `teams` are those of a fixed group."""
    if audience in FIXED_GROUPS:
        members = Membership.objects.filter(team__in=teams).values("person")
        return event.people.filter(pk__in=members).order_by("pk")
    return event.people.filter(role__in=ROLES[Group(audience)]).order_by("pk")
