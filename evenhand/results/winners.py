from typing import NamedTuple

from django.db.models import F, Value
from django.db.models.lookups import IsNull

from evenhand.results.selectors import current_awards
from events.access import Access
from voting.models import Win


class Winner(NamedTuple):
    prize_id: int
    project_id: int
    prize_name: str
    title: str
    shared: bool
    external_id: str  # The project's.
    team: str
    settled: bool  # False while its round is reopened.
    narrow: bool  # A people's choice whose lead could be chance.


COLUMNS = [*Winner._fields[:5], "project__external_id", "project__team__name"]


def winners(access: Access) -> list[Winner]:
    """Who holds each prize by the judges' results and the vote's, as far as they are public."""
    judged = current_awards(access).values_list(
        *COLUMNS, IsNull(F("publication__round__published_at"), False), Value(False)
    )
    voted = Win.objects.current().filter(outcome__poll__event=access.event).order_by("pk")
    return list(map(Winner._make, [*judged, *voted.values_list(*COLUMNS, Value(True), "narrow")]))
