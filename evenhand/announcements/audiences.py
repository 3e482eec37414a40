"""Works out whom an announcement goes to."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evenhand.announcements.models import FIXED_GROUPS, Group
from evenhand.core.errors import Conflict
from evenhand.results.models import Decision
from evenhand.results.selectors import pending_rounds, published_results
from events.access import Access
from events.models import Event, Person, Role
from judging.models import Round
from submissions.models import Membership

ROLES: dict[Group, Sequence[str]] = {
    Group.EVERYONE: Role.values,
    Group.JUDGES: [Role.JUDGE],
    Group.TEAMS: [Role.PARTICIPANT],
}


def addressed_teams(access: Access, audience: str) -> dict[int, list[str]]:
    """Return a fixed group's teams by key, each with the names of the prizes that it won."""
    entries = access.event.projects.submitted()
    if audience not in FIXED_GROUPS:
        return {}
    if audience == Group.FINALISTS:
        finals = access.event.rounds.filter(scope=Round.Scope.SHORTLIST, tie_break_for=None)
        if (final := finals.order_by("pk").last()) is None:
            raise Conflict(_("The event has no final yet."), code="no_final")
        return {team: [] for team in final.projects().values_list("team", flat=True)}
    results = published_results(access)
    awards = results.prizes()
    # A team has not lost while any prize is still to come.
    awaits_vote = access.event.has_vote and not results.tally
    is_over = not (awaits_vote or pending_rounds(access.event).exists())
    if not (results and (is_over or audience == Group.WINNERS)):
        message = _("This message depends on the results, so publish all of them first.")
        raise Conflict(message, code="results_not_published")
    standing = dict(entries.values_list("pk", "team"))
    won = defaultdict(list)
    for award in awards:
        if award.project_id in standing:
            amount = f" ({award.amount_in_words})" if award.amount else ""
            won[standing[award.project_id]].append(f"{award.prize_name}{amount}")
    if audience == Group.WINNERS:
        return won
    lists = Decision.objects.filter(prize__event=access.event).values_list("waitlist", flat=True)
    on_list = entries.filter(external_id__in=[id for waitlist in lists for id in waitlist])
    waiting = set(on_list.values_list("team", flat=True))
    teams = waiting if audience == Group.WAITLIST else set(standing.values()) - waiting - {*won}
    return {team: [] for team in sorted(teams)}


def people_in(event: Event, audience: str, teams: Collection[int]) -> QuerySet[Person]:
    """Return the group's people. `teams` are those of a fixed group."""
    if audience in FIXED_GROUPS:
        members = Membership.objects.filter(team__in=teams).values("person")
        return event.people.filter(pk__in=members).order_by("pk")
    return event.people.filter(role__in=ROLES[Group(audience)]).order_by("pk")
