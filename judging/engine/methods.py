"""The ranking methods by name."""

from collections.abc import Callable

from .estimate import Estimate
from .joint import joint
from .normalised import raw, scaled_ridge, zscore
from .ridge import ridge
from .scores import Scores

Method = Callable[[Scores], Estimate]

_BY_NAME: dict[str, Method] = {
    "joint": joint,
    "ridge": ridge,
    "scaled-ridge": scaled_ridge,
    "zscore": zscore,
    "raw": raw,
}
METHODS = tuple(_BY_NAME)


def method_named(name: str) -> Method:
    if name not in _BY_NAME:
        raise ValueError(f"unknown method {name!r}: choose from {', '.join(METHODS)}")
    return _BY_NAME[name]
