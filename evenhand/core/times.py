from datetime import datetime

from django.utils.translation import gettext_lazy as _

from evenhand.core.errors import Invalid

# Python cannot move a time near the year 1 or 9999 into another zone, so no page could show it.
YEARS = range(1970, 2200)
WRONG_YEAR = _("Give a year from 1970 to 2199.")


def check_year(field: str, moment: datetime) -> None:
    if moment.year not in YEARS:
        raise Invalid({field: [WRONG_YEAR]})
