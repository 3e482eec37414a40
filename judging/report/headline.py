"""The plain sentences that lead the results: what these scores can and cannot separate."""

from collections.abc import Sequence
from statistics import fmean

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from judging.engine import StandingRow
from judging.report.figures import chance
from judging.report.names import Names

SURE = 0.9
LIKELY = 2 / 3
# When the average rank range covers this much of the field, the order is mostly chance.
BLURRED = 0.6


def headline(rows: Sequence[StandingRow], top: int, names: Names) -> str:
    ranked = [row for row in rows if row["rank"] is not None]
    if not ranked:
        return _("No project has enough reviews to be ranked.")
    leader = ranked[0]
    facts = {
        "leader": names.project(leader["id"]),
        "chance": chance(leader["p_best"]),
        "worst": leader["rank_high"],
        "count": len(ranked),
        "tied": (tied := sum(row["group"] == 1 for row in ranked)),
    }
    if len(ranked) == 1:
        return _("{leader} is the only ranked project: there is nothing to compare.").format(
            **facts
        )
    if (leader["p_best"] or 0) >= SURE:
        first = _("{leader} is clearly ahead: its chance of being the best is {chance}.")
    elif _is_blurred(ranked):
        return _(
            "These scores separate almost nothing among the {count:,} ranked projects. {leader} is "
            "listed first, but its chance of being the best is {chance}, and its true rank could "
            "be anywhere from 1 to {worst}."
        ).format(**facts)
    elif (leader["p_best"] or 0) > LIKELY:
        first = _("{leader} is probably ahead: its chance of being the best is {chance}.")
    elif tied > 1:
        first = _(
            "These scores cannot separate the first {tied:,} of {count:,} projects: {leader} is "
            "listed first, and its chance of being the best is {chance}."
        )
    else:
        first = _("{leader} is listed first, but its chance of being the best is only {chance}.")
    if not 1 < top < len(ranked):
        return first.format(**facts)
    return f"{first.format(**facts)} {_prize_line(ranked, top)}"


def nameless_headline(rows: Sequence[StandingRow]) -> str:
    """Say how sure the scores are, for results that show no ranking."""
    ranked = [row for row in rows if row["rank"] is not None]
    if len(ranked) < 2:
        return _("The scores rank too few projects to compare them.")
    if (lead := ranked[0]["p_best"] or 0) >= SURE:
        return _("The scores put one project clearly ahead.")
    if lead > LIKELY:
        return _("The scores put one project ahead, but not beyond doubt.")
    return _("The scores cannot separate the leading projects.")


def _is_blurred(ranked: Sequence[StandingRow]) -> bool:
    width = fmean((row["rank_high"] or 0) - (row["rank_low"] or 0) for row in ranked)
    return width >= BLURRED * (len(ranked) - 1)


def _prize_line(ranked: Sequence[StandingRow], top: int) -> str:
    sure = sum((row["p_top"] or 0) >= SURE for row in ranked[:top])
    if sure == top:
        return _("The top {top} stand clear of the rest.").format(top=top)
    if not sure:
        return _("No project is sure of a place in the top {top}.").format(top=top)
    return ngettext(
        "Only {sure} project is safely in the top {top}; beyond that it is too close to call.",
        "Only {sure} projects are safely in the top {top}; beyond that it is too close to call.",
        sure,
    ).format(sure=sure, top=top)
