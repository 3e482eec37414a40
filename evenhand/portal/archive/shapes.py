"""Whether a JSON value is of a declared type. No type is open-ended, so depth is bounded too."""

import dataclasses
import math
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from evenhand.core.tables import UNSTORABLE

Test = Callable[[Any], bool]

SCALARS: dict[Any, Test] = {
    str: lambda value: type(value) is str and not UNSTORABLE.search(value),
    int: lambda value: type(value) is int and abs(value) < 2**63,
    float: lambda value: math.isfinite(value) if type(value) is float else SCALARS[int](value),
    bool: lambda value: type(value) is bool,
    NoneType: lambda value: value is None,
}
# Where a type says `Any`.
SCALARS[Any] = lambda value: type(value) in SCALARS and SCALARS[type(value)](value)


@cache
def conforms_to(shape: Any) -> Test:
    if shape in SCALARS:
        return SCALARS[shape]
    if is_typeddict(shape):
        return _record(shape, set(shape.__required_keys__))
    if dataclasses.is_dataclass(shape):
        fields = dataclasses.fields(shape)
        return _record(shape, {f.name for f in fields if f.default is dataclasses.MISSING})
    origin, arguments = get_origin(shape), get_args(shape)
    if origin is Literal:
        return lambda value: value in arguments
    parts = [conforms_to(argument) for argument in arguments]
    if origin in (Union, UnionType):
        return lambda value: any(part(value) for part in parts)
    if origin is list:
        return lambda value: type(value) is list and all(map(parts[0], value))
    if origin is tuple:
        return lambda value: (
            type(value) is list
            and len(value) == len(parts)
            and all(part(item) for part, item in zip(parts, value, strict=True))
        )
    if origin is dict:
        return lambda value: (
            type(value) is dict and all(map(parts[0], value)) and all(map(parts[1], value.values()))
        )
    raise TypeError(f"JSON has no {shape}.")


def _record(shape: Any, required: set[str]) -> Test:
    parts = {name: conforms_to(hint) for name, hint in get_type_hints(shape).items()}
    return lambda value: (
        type(value) is dict
        and required <= value.keys() <= parts.keys()
        and all(parts[name](item) for name, item in value.items())
    )
