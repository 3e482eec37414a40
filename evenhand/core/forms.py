from typing import Any

from django import forms

from evenhand.core.errors import Invalid, Refusal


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


class LocalDateTimeField(forms.DateTimeField):
    widget = LocalDateTimeInput
