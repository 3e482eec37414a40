"""The admin's pages: choose a file, check its preview, import it."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from evenhand.core.tabular.reader import MAX_BYTES
from evenhand.imports import selectors, services
from evenhand.imports.models import FileImport
from evenhand.imports.options import ImportOptions
from evenhand.imports.report import ChangeKind, ImportReport, ItemType, changes_anything
from events.access import Access, Permission
from events.mail.messages import can_mail
from events.web.admin.base import admin_page, run_action
from events.web.admin.scoping import event_button
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.scoresheets.forms import OptionsForm, UploadForm, link_options


@event_page(Permission.MANAGE, post=True)
def upload(request: HttpRequest, access: Access, **preset: Any) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, megabytes=MAX_BYTES >> 20)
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
        is_inviting=bool(preset),
        imports=selectors.imports(access).defer("report", "excerpt"),
    )


@event_page(Permission.MANAGE, post=True)
def detail(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    file_import = selectors.get_import(access, import_id)
    offered = ImportOptions.offered(file_import.excerpt["kind"] if file_import.excerpt else "")
    if not can_mail(access.event):
        offered.pop("invite", None)
    form = OptionsForm(posted(request), file_import.options, file_import.excerpt, offered)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            attempt.values()
            _apply(request, access, file_import, form)
            return redirect(request.path)
    pages: dict[str, Form] = {reverse("admin:imports", args=[access.event.slug]): UploadForm()}
    if file_import.state != FileImport.State.IMPORTED:
        pages[""] = form
    notes = {"problems": file_import.problems, **(file_import.report or {})}
    return admin_page(
        request,
        "admin/imports/detail.html",
        attempt.status,
        title=_("Import a file"),
        **{
            name: link_options(notes.get(name, []), pages, ImportOptions.declared())
            for name in ("problems", "questions", "warnings")
        },
        file_import=file_import,
        mails=file_import.options.get("invite") and can_mail(access.event),
        form=form,
        sections=file_import.report and _sections(file_import.report),
        changes_anything=file_import.report and changes_anything(file_import.report),
    )


def _apply(request: HttpRequest, access: Access, before: FileImport, form: OptionsForm) -> None:
    """Apply the form's choices, and import if that was asked and the preview still holds."""
    digest, now = request.POST.get("confirm"), before
    if not digest or (form.has_changed() and not before.is_confirmed):
        now = services.change_options(access, import_id=before.external_id, changes=form.chosen())
    if digest and (now is before or (now.is_ready and now.digest == digest)):
        confirm = partial(services.confirm_import, access, import_id=now.external_id, digest=digest)
        run_action(request, confirm, back=request.path)
    elif digest:
        message = _("Your changes give a new preview. Nothing is imported until you confirm it.")
        messages.warning(request, message)


@event_button
def discard(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    gone = _("The file and its report are deleted. Whatever it brought into the event stays.")
    with confirming(request, _("Forget this file?"), gone, button=_("Forget it")):
        services.discard_import(access, import_id=import_id)
    messages.success(request, _("The file is forgotten."))
    return redirect("admin:imports", access.event.slug)


def _sections(report: ImportReport) -> list[dict[str, Any]]:
    sections = []
    for tally in report["tallies"]:
        own = (change for change in report["changes"] if change["thing"] == tally["thing"])
        changes = [{**change, "label": ChangeKind(change["outcome"]).label} for change in own]
        more = tally["created"] + tally["changed"] + tally["skipped"] - len(changes)
        label = ItemType(tally["thing"]).label
        sections.append({**tally, "label": label, "changes": changes, "more": more})
    return sections
