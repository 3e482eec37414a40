"""OpenAPI schemas for answers that are plain data already: typed dicts and dataclasses."""

from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from drf_spectacular.plumbing import resolve_type_hint

Schema = dict[str, Any]


def schema_of(hint: Any) -> Schema:
    """Return a type hint's schema. drf-spectacular's own reading stops at a dataclass."""
    origin, arguments = get_origin(hint), get_args(hint)
    if is_dataclass(hint) or is_typeddict(hint):
        fields = {name: schema_of(inner) for name, inner in get_type_hints(hint).items()}
        optional = getattr(hint, "__optional_keys__", ())
        required = [name for name in fields if name not in optional]
        return {"type": "object", "properties": fields, "required": required}
    if origin is list:
        return {"type": "array", "items": schema_of(arguments[0])}
    if origin is dict:
        return {"type": "object", "additionalProperties": schema_of(arguments[1])}
    if origin in (Union, UnionType):
        first, *more = [schema_of(inner) for inner in arguments if inner is not NoneType]
        schema = {"anyOf": [first, *more]} if more else first
        return _or_null(schema) if NoneType in arguments else schema
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    return dict(resolve_type_hint(hint))


def _or_null(schema: Schema) -> Schema:
    choices = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return {**schema, **choices, "nullable": True}
