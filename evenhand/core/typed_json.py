"""Strict validation of parsed JSON against type annotations, with pydantic."""

from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, Field, Strict, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict, is_typeddict

Scalar = str | int | float | bool | None
# For JSON columns whose keys are up to each feature.
OpenObject = dict[str, Scalar | list[Scalar] | dict[str, Scalar]]
STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


def validate(value: object, hint: Any, *, extra: Literal["forbid", "ignore"] = "forbid") -> Any:
    """Return the value as `hint` describes it, or raise pydantic's ValidationError.

    A dataclass comes back as a dict. `Any` means any scalar, so the depth is bounded too.
    """
    return _adapter(hint).validate_python(value, extra=extra)


def is_valid(value: object, hint: Any) -> bool:
    try:
        validate(value, hint)
    except ValidationError:
        return False
    return True


def object_type(members: dict[str, Any]) -> Any:
    """Return a TypedDict of the one kind that pydantic accepts before Python 3.12."""
    return with_config(STRICT)(TypedDict("Object", members))  # type: ignore[operator]


@cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    constrained = _constrained(hint)
    return TypeAdapter(constrained, config=None if is_typeddict(constrained) else STRICT)


def _constrained(hint: Any) -> Any:
    """Add to an annotation, at every depth, the rules that pydantic has no global setting for."""
    if hint is str:
        return Annotated[str, Field(pattern=r"^[^\x00]*$")]  # PostgreSQL refuses NUL.
    if hint is Any:
        return _constrained(Scalar)
    if is_typeddict(hint) or is_dataclass(hint):
        optional = getattr(hint, "__optional_keys__", None)
        if optional is None:
            optional = {f.name for f in fields(hint) if f.default is not MISSING}
        members = {n: _constrained(h) for n, h in get_type_hints(hint, include_extras=True).items()}
        return object_type({n: NotRequired[h] if n in optional else h for n, h in members.items()})
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return _constrained(arguments[0])
    if origin is Annotated:
        return Annotated[_constrained(arguments[0]), *arguments[1:]]
    if origin in (Union, UnionType):
        return Union[*map(_constrained, arguments)]
    if origin in (list, dict, tuple):
        # JSON has no tuples. And a million faulty items must not cost a million errors.
        rule = Strict(False) if origin is tuple else Field(fail_fast=True)
        return Annotated[origin[*map(_constrained, arguments)], rule]
    return hint
