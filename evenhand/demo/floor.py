"""Puts a demo event on the expo floor."""

from collections.abc import Sequence

from evenhand.announcements.models import Group
from evenhand.announcements.services import announce
from evenhand.sponsors.selectors import prizes_without_link
from evenhand.sponsors.services import make_links
from events.access import Access
from events.models import User
from judging.floor.badges import badge_url
from judging.floor.models import Badge
from judging.floor.services.badges import MOST_DAYS, issue_badges
from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from judging.models.rounds import FIRST_ROUND
from judging.services.rounds import add_round


def open_floor(operator: Access, zones: Sequence[str]) -> None:
    number_tables(operator, zones=zones)
    issue_badges(operator, days=MOST_DAYS)
    for prize in prizes_without_link(operator):
        prize.projects.set(list(operator.event.projects.order_by("pk"))[::3])
    make_links(operator)
    announce(operator, audience=Group.JUDGES, subject="Thank you for judging, {name}")
    pairwise = add_round(operator, values={"name": "Head to head", "mode": "pairwise"})
    for round_id in [FIRST_ROUND, pairwise.external_id]:
        set_on_floor(operator, round_id=round_id, on=True)


def badge_link(judge: User) -> str:
    """Return the link on the judge's badge, or nothing if they have no valid one."""
    badges = Badge.objects.filter(judge__user=judge, event__is_demo=True)
    return next((badge_url(badge) for badge in badges if badge.is_valid), "")
