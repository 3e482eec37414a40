"""The base of every admin class. The stock admin ignores object permissions and services."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db import models, transaction
from django.forms import BaseForm, ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import yesno
from django.urls import URLPattern
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from evenhand.core.errors import Forbidden, Refusal
from evenhand.core.forms import LocalDateTimeField, show_refusal
from events.templatetags.formatting import when
from events.web.confirmation import confirming
from events.web.refusals import audit_refusal

Result = TypeVar("Result")
Row = TypeVar("Row", bound=models.Model)
MAX_SEARCH_LENGTH = 200
ROW_KEY = re.compile(r"[0-9]{1,18}")


class ServiceAdmin(admin.ModelAdmin[Row]):
    """An admin that is read-only but for its `allowed_writes`, which go to services."""

    allowed_writes: tuple[str, ...] = ()
    list_only = False
    csv_route = ""
    related_pages: Sequence[tuple[StrOrPromise, str]] = ()  # Labels and routes, above the list.
    empty_message: StrOrPromise = ""  # What an empty list tells the organizer to do.
    deletion_warning: StrOrPromise = _("This cannot be undone.")
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    view_on_site = False
    formfield_overrides = {models.DateTimeField: {"form_class": LocalDateTimeField, "widget": None}}

    def create(self, request: HttpRequest, values: dict[str, Any]) -> Row:
        raise NotImplementedError

    def update(self, request: HttpRequest, row: Row, changes: dict[str, Any]) -> None:
        raise NotImplementedError

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return bool(request.user.is_staff)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self._may(request, "add")

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return self._may(request, "change")

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return self._may(request, "delete")

    def _may(self, request: HttpRequest, write: str) -> bool:
        access = getattr(request, "access", None)
        archived = access and access.event.archived_at
        return write in self.allowed_writes and not archived and self.has_view_permission(request)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        kinds = (models.BooleanField, models.DateTimeField)
        columns = {f.name: _in_words(f) for f in self.opts.fields if isinstance(f, kinds)}
        return [columns.get(str(name), name) for name in self.list_display]

    def get_urls(self) -> list[URLPattern]:
        # The audit log is the history, and Django's own would keep names that cannot be erased.
        wanted = "changelist" if self.list_only else ("changelist", "add", "change", "delete")
        return [url for url in super().get_urls() if (url.name or "").endswith(wanted)]

    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        """Do nothing: the services write to the audit log."""

    log_change = log_deletions = log_addition

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Stock Django filters on any column named in the URL, password hashes included.
        return lookup.removesuffix("__exact") in self.list_filter or any(
            lookup == getattr(spec, "parameter_name", None) for spec in self.list_filter
        )

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        # Each word adds a condition for each field, and SQLite takes only so many.
        return super().get_search_results(request, queryset, search_term[:MAX_SEARCH_LENGTH])

    def get_object(
        self, request: HttpRequest, object_id: str, from_field: str | None = None
    ) -> Row:
        row = super().get_object(request, object_id)
        if row is None:
            raise Forbidden
        return row

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> type[ModelForm[Row]]:
        refusal = getattr(request, "refusal", None)

        class Form(super().get_form(request, *args, **kwargs)):  # type: ignore[misc]
            def full_clean(self) -> None:
                super().full_clean()
                if refusal:
                    show_refusal(self, refusal)

        return Form

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # `changed_data` then means what this person edited, so a form that was left open does
        # not undo a colleague's change.
        return super().formfield_for_dbfield(db_field, request, show_hidden_initial=True, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Forbidden:
            raise
        except Refusal as refusal:
            # Nothing was written. Go round again to show the form as typed, with the reason.
            audit_refusal(request, refusal)
            vars(request)["refusal"] = refusal
            return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Row, form: BaseForm, change: bool) -> None:
        values = {name: _as_ids(value) for name, value in form.cleaned_data.items()}
        if change:
            self.update(request, obj, {name: values[name] for name in form.changed_data})
        else:
            obj.pk = self.create(request, values).pk
            obj.refresh_from_db()

    def save_related(self, *args: Any, **kwargs: Any) -> None:
        """Do nothing: the services save relations too."""

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not all(map(ROW_KEY.fullmatch, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise Refusal(_("The selection is not one of rows in this list."), code="bad_request")
        action = partial(super().response_action, request, *args, **kwargs)
        return run_action(request, transaction.atomic(action), back=request.get_full_path())

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        """Ask with the service's own warnings, where Django would list dependent rows."""
        row = self.get_object(request, object_id)
        if not self.has_delete_permission(request, row):
            raise Forbidden

        def delete() -> HttpResponse:
            name, question = str(row), _("Delete “%s”?") % row
            with confirming(request, question, self.deletion_warning, button=_("Delete")):
                self.delete_model(request, row)
            return self.response_delete(request, name, row.pk)

        return run_action(request, delete, back="../change/")


def run_action(
    request: HttpRequest, action: Callable[[], Result], *, back: str
) -> Result | HttpResponse:
    """Run a button's action. If it is refused, go back and say why."""
    try:
        return action()
    except Forbidden:
        raise
    except Refusal as refusal:
        audit_refusal(request, refusal)
        messages.error(request, str(refusal))
        return redirect(back)


def admin_page(
    request: HttpRequest, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | context, status=status)


@cache  # Django tells columns apart by identity.
def _in_words(field: Any) -> Callable[[models.Model], Any]:
    """Return a column for a flag or a time.

    Django shows every "No" as a red cross, and names no zone in the hour that comes twice.
    """

    @admin.display(description=field.verbose_name, ordering=field.name)
    def column(row: models.Model) -> Any:
        value = getattr(row, field.name)
        return capfirst(str(yesno(value))) if isinstance(value, bool) else value and when(value)

    return column


def _as_ids(value: Any) -> Any:
    """Replace rows with their external ids, which is what services take."""
    if isinstance(value, models.QuerySet):
        return [row.external_id for row in value]
    return getattr(value, "external_id", value)
