"""Fields for what a judge gives, shared by the desk's API and the floor's."""

import math
from typing import Any

from rest_framework import serializers

from judging.models.criteria import plain_number
from judging.services.reviews import MAX_COMMENT


class NumberField(serializers.FloatField):
    """A finite number, which is an integer whenever it is whole."""

    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if isinstance(data, bool) or not math.isfinite(number):
            self.fail("invalid")
        return plain_number(number)

    def to_representation(self, value: float) -> Any:
        return plain_number(value)


class ByKeyField(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        given: dict[str, Any] = super().to_internal_value(data)
        # What a phone sends is stored even if refused, and PostgreSQL cannot store every key.
        if len(given) > 100 or not all(key.isprintable() and len(key) <= 100 for key in given):
            raise serializers.ValidationError("These are not the keys of a rubric.")
        return given


class MarksField(ByKeyField):
    child = NumberField(min_value=-(2**31), max_value=2**31 - 1)


class AnswersField(ByKeyField):
    child = serializers.CharField(max_length=MAX_COMMENT, allow_blank=True)

    def __init__(self, **kwargs: Any) -> None:
        text = "To the items that are not marks, by key: `yes` or `no`, a choice, or a text."
        super().__init__(**{"help_text": text, **kwargs})
