from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from evenhand.core.errors import Invalid, Refusal
from evenhand.core.times import WRONG_YEAR, YEARS


def form_field(model: type[Model], name: str, **options: Any) -> Any:
    """Return a model field's form field, for a form that leaves validation to a service."""
    field: Any = model._meta.get_field(name)
    return field.formfield(**options)


def show_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    """Put a service's refusal on the form, beside its field where it has one."""
    errors = refusal.errors if isinstance(refusal, Invalid) else {"": str(refusal).splitlines()}
    for name, texts in errors.items():
        for text in texts:
            if name not in form.errors or name not in form.fields:
                form.add_error(name if name in form.fields else None, text)


class LocalDateTimeInput(forms.DateTimeInput):
    input_type = "datetime-local"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%dT%H:%M")


class ZonedDateTimeInput(LocalDateTimeInput):
    def render(self, *args: Any, **kwargs: Any) -> SafeString:
        field, zone = super().render(*args, **kwargs), timezone.get_current_timezone_name()
        return format_html(
            '<span class="cluster">{} <span class="muted">{}</span></span>', field, zone
        )


class LocalDateTimeField(forms.DateTimeField):
    widget: Any = ZonedDateTimeInput

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and value.year not in YEARS:
            raise ValidationError(WRONG_YEAR)

    def has_changed(self, initial: Any, data: Any) -> bool:
        # The widget shows no seconds, and saving it untouched must not drop them.
        return super().has_changed(initial and initial.replace(second=0, microsecond=0), data)
