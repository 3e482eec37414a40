"""Puts a demo event on the expo floor."""

from collections.abc import Sequence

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
    pairwise = add_round(operator, values={"name": "Head to head", "mode": "pairwise"})
    for round_id in [FIRST_ROUND, pairwise.external_id]:
        set_on_floor(operator, round_id=round_id, on=True)


def badge_link(judge: User) -> str:
    """Return the link on the judge's badge, or nothing if they have no valid one."""
    badges = Badge.objects.filter(judge__user=judge, event__is_demo=True)
    return next((badge_url(badge) for badge in badges if badge.is_valid), "")
