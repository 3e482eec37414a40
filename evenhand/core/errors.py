"""The exceptions that refuse a request. Pages, the API and commands each present them."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

MAX_FIELDS_REPORTED = 500


class Refusal(Exception):
    """A request that was turned down before anything was written."""

    status = 400
    code = "refused"
    detail: StrOrPromise = ""

    def __init__(
        self, detail: StrOrPromise = "", *, code: str = "", status: int = 0, **extra: object
    ) -> None:
        self.extra = extra  # Further members of its problem document.
        self.detail = str(detail or self.detail)
        self.code, self.status = code or self.code, status or self.status
        super().__init__(self.detail)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without calling `__init__` again, whose arguments differ by subclass."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class Forbidden(Refusal):
    """A refusal for lack of permission. It is the same for a real id and an invented one."""

    status = 403
    code = "forbidden"
    detail = _("You do not have access to this.")


class Hidden(Forbidden):
    """A refusal of a public page that is private or absent. Signing in is unlikely to help."""


class SecondFactorNeeded(Forbidden):
    code = "second_factor_needed"
    detail = _("Organizers on this site need a second factor. Set one up on your account page.")


class Closed(Refusal):
    """A refusal of a permitted action outside its time window."""

    status = 403


class NotFound(Refusal):
    """A refusal of an unknown id, only for viewers who could have seen its target."""

    status = 404
    code = "not_found"
    detail = _("There is nothing with this id.")


class Conflict(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Invalid(Refusal):
    code = "invalid"

    def __init__(
        self, errors: Mapping[str, Sequence[StrOrPromise]], labels: Mapping[str, str] = {}
    ) -> None:
        first = islice(errors.items(), MAX_FIELDS_REPORTED)
        self.errors = {field: [str(text) for text in texts] for field, texts in first}
        super().__init__(
            " ".join(
                text if field == NON_FIELD_ERRORS else f"{labels.get(field, field)}: {text}"
                for field, texts in self.errors.items()
                for text in texts
            ),
            errors=self.errors,
        )


class BadFile(Refusal):
    code = "bad_file"

    def __init__(self, problems: list[str]) -> None:
        self.problems = problems
        super().__init__("\n".join(problems), problems=problems)


class TooOften(Refusal):
    status = 429
    code = "too_often"
    detail = _("That was too many tries. Wait a few minutes, then try again.")
