from typing import NamedTuple

from django.db.models import Q, QuerySet

from evenhand.results.models import Decision
from evenhand.sponsors.models import SponsorLink
from events.access import Access, Permission
from events.models import Prize
from judging.floor.models import in_walking_order
from submissions.models import Project


class Stand(NamedTuple):
    """An entrant as its sponsor sees it."""

    id: str
    title: str
    summary: str
    table: str
    zone: str
    team: str  # Empty while judging is blind.
    note: str


def sponsor_links(access: Access) -> QuerySet[SponsorLink]:
    access.require(Permission.MANAGE)
    return access.event.sponsor_links.select_related("prize").order_by("prize")


def prizes_without_link(access: Access) -> QuerySet[Prize]:
    """Return the prizes that look like a sponsor's, and that no round of their own decides."""
    access.require(Permission.MANAGE)
    theirs = Q(kind=Prize.Kind.OPT_IN) | (Q(decided_by=Prize.Decider.PANEL) & ~Q(sponsor=""))
    unjudged = access.event.prizes.filter(
        theirs, rounds=None, awards=None, sponsor_link=None, budget=None
    )
    return unjudged.exclude(kind=Prize.Kind.COMMUNITY)


def entrants(link: SponsorLink) -> QuerySet[Project]:
    """Return the entries that compete for the prize, through any copy, once submissions close."""
    prize, standing = link.prize, link.event.projects.submitted()
    if not link.event.has_closed():
        return standing.none()
    if prize.kind == Prize.Kind.OPT_IN:
        standing = standing.filter(prizes=prize)
    elif prize.kind == Prize.Kind.TRACK:
        standing = standing.filter(track=prize.track_id)
    competing = Q(pk__in=standing.values("pk")) | Q(pk__in=standing.values("duplicate_of"))
    return link.event.projects.in_judging().filter(competing)


def stands(link: SponsorLink) -> list[Stand]:
    """Return the entrants in the order of their tables, with the sponsor's notes."""
    notes = dict(link.notes.values_list("project__external_id", "text"))
    shown = ("version__title", "version__summary", "table__label", "table__zone", "team__name")
    rows = entrants(link).order_by("version__title").values_list("external_id", *shown)
    is_blind = link.event.hides_teams
    found = (
        Stand(
            id, title, summary, table or "", zone or "", "" if is_blind else team, notes.get(id, "")
        )
        for id, title, summary, table, zone, team in rows
    )
    return in_walking_order(found, lambda stand: (stand.table, stand.zone))


def own_choice(link: SponsorLink) -> Decision | None:
    """Return what the sponsor chose. They learn nothing of what the organizers decide."""
    return Decision.objects.filter(prize=link.prize, by_sponsor=True).last()
