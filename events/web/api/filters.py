"""The filters of API lists. Where django-filter would ignore a bad value, these refuse it."""

from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import serializers


class FilterBackend(filters.DjangoFilterBackend):
    def filter_queryset(self, request: Any, queryset: QuerySet[Any], view: Any) -> Any:
        """Filter the rows, building no form unless the request names a filter."""
        filterset = getattr(view, "filterset_class", None)
        if filterset is None or filterset.base_filters.keys().isdisjoint(request.query_params):
            return queryset
        return super().filter_queryset(request, queryset, view)


class _ParsedField(forms.Field):
    """A form field that parses its value as a serializer does."""

    parser: Any

    def to_python(self, value: Any) -> Any:
        try:
            return self.parser.run_validation(value) if value else None
        except serializers.ValidationError as error:
            raise forms.ValidationError(list(error.detail)) from None


class _BooleanField(_ParsedField):
    parser = serializers.BooleanField()


class _DateTimeField(_ParsedField):
    parser = serializers.DateTimeField()  # It refuses a time that overflows in UTC.


class BooleanFilter(django_filters.BooleanFilter):
    field_class: Any = _BooleanField


class DateTimeFilter(filters.IsoDateTimeFilter):
    field_class: Any = _DateTimeField


class IntegerFilter(filters.NumberFilter):
    field_class: Any = forms.IntegerField


class IdFilter(filters.CharFilter):
    """A filter on the external id of a related row."""

    def __init__(self, relation: str) -> None:
        super().__init__(f"{relation}__external_id", help_text="Its id.")
