"""Whether a JSON value is of a declared type. No type is open-ended, so depth is bounded too."""

import dataclasses
import sys
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from evenhand.core.tabular.reader import UNSTORABLE

Test = Callable[[Any], bool]

SCALARS: dict[Any, Test] = {
    str: lambda value: type(value) is str and not UNSTORABLE.search(value),
    int: lambda value: type(value) is int,
    float: lambda value: type(value) in (int, float) and abs(value) <= sys.float_info.max,
    bool: lambda value: type(value) is bool,
    NoneType: lambda value: value is None,
}
Scalar = str | int | float | bool | None
# For columns whose keys are up to each feature.
FACTS = dict[str, Scalar | list[Scalar] | dict[str, Scalar]]


@cache
def conforms_to(shape: Any) -> Test:
    shape = Scalar if shape is Any else shape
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
