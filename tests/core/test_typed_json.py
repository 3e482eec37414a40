from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

import pytest
from pydantic import ValidationError

from evenhand.core.typed_json import is_valid, validate


@dataclass
class Point:
    x: float
    label: str = ""


class Drawing(TypedDict):
    points: list[Point]
    size: NotRequired[tuple[int, int]]
    notes: NotRequired[dict[str, Any]]


def test_json_of_the_declared_type_passes_with_or_without_its_optional_keys():
    assert is_valid({"points": [{"x": 1}]}, Drawing)
    full = {"points": [{"x": 0.5, "label": "a\nb"}], "size": [1, 2], "notes": {"a": None}}
    assert validate(full, Drawing) == full | {"size": (1, 2)}


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"points": [{}]}, ("points", 0, "x")),
        *(
            ({"points": [{"x": x}]}, ("points", 0, "x"))
            for x in ["1", True, None, float("nan"), 10**400]
        ),
        ({"points": [{"x": 1, "y": 1}]}, ("points", 0, "y")),
        ({"points": [{"x": 1, "label": "a\0"}]}, ("points", 0, "label")),
        ({"points": [{"x": 1, "label": "\ud800"}]}, ("points", 0, "label")),
        ({"size": [1, "2"]}, ("size", 1)),
        ({"size": [1, 2, 3]}, ("size",)),
        ({"notes": {"a": []}}, ("notes", "a")),
    ],
)
def test_nothing_is_coerced_and_an_error_gives_its_place(change, place):
    with pytest.raises(ValidationError) as refusal:
        validate({"points": []} | change, Drawing)
    assert refusal.value.errors()[0]["loc"][: len(place)] == place


@pytest.mark.parametrize(
    ("value", "hint"), [([""] * 100, list[int]), (dict.fromkeys("abc"), dict[str, int])]
)
def test_a_long_run_of_faults_costs_one_error(value, hint):
    with pytest.raises(ValidationError) as refusal:
        validate(value, hint)
    assert refusal.value.error_count() == 1
