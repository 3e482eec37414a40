"""How the report writes its numbers."""

from django.utils.translation import gettext as _

NOTHING = "–"
MINUS = "−"


def decimal(value: float | None, places: int = 2) -> str:
    return NOTHING if value is None else f"{value:z.{places}f}".replace("-", MINUS)


def exact(value: float) -> str:
    """Show up to two decimals, and only those that are needed."""
    return decimal(value).rstrip("0").rstrip(".")


def score(value: float | None, out_of: float | None) -> str:
    """Show a plain mean as "4.50", and a total as "93 of 100"."""
    if value is None or out_of is None:
        return decimal(value)
    return _("%(score)s of %(best)s") % {"score": exact(value), "best": exact(out_of)}


def signed(value: float | None, places: int = 2) -> str:
    is_positive = value is not None and round(value, places) > 0
    return "+" * is_positive + decimal(value, places)


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.0%}"


def chance(probability: float | None) -> str:
    """Never 0% or 100%: a few thousand draws cannot vouch for either."""
    return {"0%": "<1%", "100%": ">99%"}.get(text := percent(probability), text)


def span(low: int | None, high: int | None) -> str:
    if low is None:
        return NOTHING
    return str(low) if low == high else f"{low}–{high}"
