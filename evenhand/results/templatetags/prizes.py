from decimal import Decimal

from django import template

from evenhand.results.models import Award
from evenhand.results.page import ResultsPage
from evenhand.results.selectors import winners
from events.access import Access
from events.cache import cached_as_of
from events.models import Event, Prize
from judging.models.budgets import money_in_words
from submissions.models import Project, ProjectVersion
from submissions.selectors.projects import sees_gallery

register = template.Library()

Won = dict[str, list[Award]]
METALS = ("gold", "silver", "bronze", "pewter")


@register.simple_tag
def prizes_won(access: Access, project: Project) -> list[Award]:
    return won_by(prizes_by_project(access), project.external_id)


@register.filter
def won_by(won: Won, project_id: str) -> list[Award]:
    return won.get(project_id, [])


@register.filter
def metal(prize: Prize, event: Event) -> str:
    """Return the class of a prize's medal, by its place on its ladder."""
    return METALS[min(event.prize_places.get(prize.pk, 0), len(METALS) - 1)]


@register.filter
def money(amount: Decimal | str, currency: str = "") -> str:
    return money_in_words(Decimal(amount), currency)


@register.filter
def total_given(grants: list[Award]) -> str:
    amounts = (grant.amount for grant in grants if grant.amount)
    return money_in_words(sum(amounts, Decimal()), grants[0].currency)


@register.filter
def reason_given(awards: list[Award]) -> str:
    """Return why people chose among a prize's winners. Only those whom they chose carry it."""
    return next((award.reason for award in awards if award.reason), "")


@register.filter
def entry_of(page: ResultsPage, award: Award) -> ProjectVersion | None:
    """Return what a winner entered, if the viewer could also find it in the gallery."""
    project = award.project
    shown = project and sees_gallery(page.access) and project.external_id not in page.departed
    return project.version if project and shown else None


@register.simple_tag
def prizes_by_project(access: Access) -> Won:
    """Return the published prizes that stand, by project."""

    def group() -> Won:
        won: Won = {}
        for award in winners(access):
            if award.project and award.is_settled:
                won.setdefault(award.project.external_id, []).append(award)
        return won

    # The version differs between those who see the entries and those who do not.
    return cached_as_of(access.event, f"won {access.sees_entries}", access.cache_version, group)
