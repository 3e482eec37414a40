"""The admin's pages: choose a file, check its preview, import it."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from evenhand.imports import selectors, services
from evenhand.imports.excerpt import TableExcerpt
from evenhand.imports.forms import ImportOptionsForm, ImportUploadForm, field_labels
from evenhand.imports.models import FileImport
from evenhand.imports.report import ChangeKind, ImportReport, ItemType, changes_anything
from events.access import Access, Permission
from events.mail.messages import can_mail
from events.web.admin.base import admin_page, run_action
from events.web.admin.scoping import event_button
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.scoresheets.messages import link_options


@event_page(Permission.MANAGE, post=True)
def upload(request: HttpRequest, access: Access, **preset: Any) -> HttpResponse:
    form = ImportUploadForm(posted(request), request.FILES or None)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            file_import = services.upload_file(access, **attempt.values(), **preset)
            return redirect("admin:import", access.event.slug, file_import.external_id)
    return admin_page(
        request,
        "admin/imports/upload.html",
        attempt.status,
        title=_("Invite judges from a file") if preset else _("Import a file"),
        form=form,
        problems=link_options(map(str, form.non_field_errors()), {"": form}),
        is_inviting=bool(preset),
        imports=selectors.imports(access).defer("report", "excerpt"),
    )


@event_page(Permission.MANAGE, post=True)
def detail(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    file_import = selectors.get_import(access, import_id)
    form = ImportOptionsForm(posted(request), file_import)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            attempt.values()
            services.change_options(access, import_id=import_id, changes=form.changes())
            return redirect(request.path)
    upload_url = reverse("admin:imports", args=[access.event.slug])
    pages: dict[str, Form] = {upload_url: ImportUploadForm()}
    if file_import.state != FileImport.State.IMPORTED:
        pages[""] = form
    report = file_import.report or {}
    return admin_page(
        request,
        "admin/imports/detail.html",
        attempt.status,
        title=_("Import a file"),
        problems=link_options(file_import.problems, pages),
        questions=link_options(report.get("questions", []), pages),
        warnings=link_options(report.get("warnings", []), pages),
        file_import=file_import,
        mails=file_import.options.get("invite") and can_mail(access.event),
        form=form,
        uses=file_import.excerpt and _column_uses(file_import.excerpt),
        sections=file_import.report and _sections(file_import.report),
        changes_anything=file_import.report and changes_anything(file_import.report),
    )


@event_button
def confirm(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    back = reverse("admin:import", args=[access.event.slug, import_id])
    digest = request.POST.get("digest", "")
    run_action(
        request,
        lambda: services.confirm_import(access, import_id=import_id, digest=digest),
        back=back,
    )
    return redirect(back)


@event_button
def discard(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    services.discard_import(access, import_id=import_id)
    messages.success(request, _("The file is forgotten."))
    return redirect("admin:imports", access.event.slug)


def _column_uses(excerpt: TableExcerpt) -> list[tuple[str, object]]:
    """Return each heading, with what its column is taken for."""
    labels = field_labels(excerpt["kind"])
    uses: dict[int, object] = {column: labels[name] for name, column in excerpt["columns"].items()}
    uses |= dict.fromkeys(excerpt["scores"], _("Marks"))
    uses |= dict.fromkeys(excerpt["members"], _("Members"))
    return [(heading, uses.get(column)) for column, heading in enumerate(excerpt["headings"])]


def _sections(report: ImportReport) -> list[dict[str, Any]]:
    sections = []
    for tally in report["tallies"]:
        own = (change for change in report["changes"] if change["thing"] == tally["thing"])
        changes = [{**change, "label": ChangeKind(change["outcome"]).label} for change in own]
        more = tally["created"] + tally["changed"] + tally["skipped"] - len(changes)
        label = ItemType(tally["thing"]).label
        sections.append({**tally, "label": label, "changes": changes, "more": more})
    return sections
