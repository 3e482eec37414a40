"""Whether the reviews tell projects apart at all, and what the fit had to assume."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from django.utils.translation import gettext as _

from judging.engine.report import HeldOut, Model, Variances
from judging.report.charts import Axis
from judging.report.names import Names

MOST_NAMED = 10


@dataclass(frozen=True)
class Signal:
    is_present: bool
    verdict: str
    gains: list[dict[str, Any]]
    sources: list[dict[str, Any]]
    notes: list[str]


def signal(model: Model, names: Names) -> Signal:
    held_out, shares = model["held_out"], model["variance_share"]
    if held_out is None:
        verdict = _("There are too few differing scores to test whether they tell projects apart.")
    elif held_out["signal"]:
        verdict = _(
            "Yes. What other judges made of a project helps to predict a hidden review of it, "
            "so the judges are seeing real differences."
        )
    else:
        verdict = _(
            "Not demonstrably. What other judges made of a project does not clearly help to "
            "predict a hidden review of it. More reviews of the leaders would help most."
        )
    return Signal(
        is_present=bool(held_out and held_out["signal"]),
        verdict=verdict,
        gains=_gains(held_out) if held_out else [],
        sources=_sources(shares) if shares else [],
        notes=list(_notes(model, names)),
    )


def _gains(test: HeldOut) -> list[dict[str, Any]]:
    gains = {
        _("Always guessing the average"): (test["gain_low"], test["gain"], test["gain_high"]),
        _("Knowing only the judge"): (
            test["project_gain_low"],
            test["project_gain"],
            test["project_gain_high"],
        ),
    }
    axis = Axis.around([0, *(value for interval in gains.values() for value in interval)])
    return [
        {
            "rival": rival,
            "error": test["error"] + gain,
            "gain": gain,
            "low": low,
            "high": high,
            "bar": axis.bar(low, gain, high, tick=0),
        }
        for rival, (low, gain, high) in gains.items()
    ]


def _sources(shares: Variances) -> list[dict[str, Any]]:
    sources = [
        ("project", _("Real differences between projects"), shares["project"]),
        ("track", _("Real differences between tracks"), shares["track"]),
        ("judge", _("Judges being generous or strict"), shares["judge"]),
        ("noise", _("Taste and chance"), shares["noise"]),
    ]
    ends, axis = accumulate(share for _key, _label, share in sources), Axis(0, 1)
    return [
        {
            "key": key,
            "label": label,
            "share": share,
            "x": axis.at(end - share),
            "width": axis.at(share),
        }
        for (key, label, share), end in zip(sources, ends, strict=True)
        if share
    ]


def _notes(model: Model, names: Names) -> Iterator[str]:
    if not model["converged"]:
        yield _("The fit did not settle, so take the intervals and odds as rough.")
    if penalties := model["penalties"]:
        yield _(
            "Each project is blended with {project:.3g} imaginary average reviews, and each judge "
            "with {judge:.3g}. These are the penalties: the noisier the scores, the higher."
        ).format(**penalties)
        if penalties["on_edge"]:
            yield _("A penalty is at the end of the range tried, and the best may lie beyond it.")
    if model["ranges_corrected"]:
        yield _("Judges clearly differ in how much of the scale they use, and that was evened out.")
    if fallback := model["fallback_judges"]:
        named = [*map(names.judge, fallback[:MOST_NAMED]), *["…"] * (len(fallback) > MOST_NAMED)]
        yield _(
            "Judges with no spread of their own were measured against the whole panel "
            "({count} in all): {names}."
        ).format(count=len(fallback), names=", ".join(named))
