"""How the report writes its numbers."""

NOTHING = "–"
MINUS = "−"


def decimal(value: float | None, places: int = 2) -> str:
    return NOTHING if value is None else f"{value:z.{places}f}".replace("-", MINUS)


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
