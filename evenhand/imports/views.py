"""The admin's pages: choose a file, check its preview, import it."""

from itertools import groupby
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
from evenhand.imports.models import Arrival
from evenhand.imports.report import ChangeKind, ImportReport, Thing, changes_anything
from events.access import Access, Permission
from events.mail.messages import can_mail
from events.web.admin.base import admin_page, run_action
from events.web.admin.scoping import event_button
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.scoresheets.wording import with_fields


@event_page(Permission.MANAGE, post=True)
def upload(request: HttpRequest, access: Access, **preset: Any) -> HttpResponse:
    form = ImportUploadForm(posted(request), request.FILES or None)
    sending = Attempt(request, form)
    if form.is_bound:
        with sending:
            arrival = services.upload_file(access, **sending.values(), **preset)
            return redirect("admin:import", access.event.slug, arrival.external_id)
    return admin_page(
        request,
        "admin/imports/upload.html",
        sending.status,
        title=_("Invite judges from a file") if preset else _("Import a file"),
        form=form,
        problems=with_fields(map(str, form.non_field_errors()), {"": form}),
        is_inviting=bool(preset),
        arrivals=selectors.arrivals(access).defer("report", "excerpt"),
    )


@event_page(Permission.MANAGE, post=True)
def detail(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    arrival = selectors.arrival(access, import_id)
    form = ImportOptionsForm(posted(request), arrival)
    answering = Attempt(request, form)
    if form.is_bound:
        with answering:
            answering.values()
            services.change_options(access, import_id=import_id, changes=form.changes())
            return redirect(request.path)
    pages: dict[str, Form] = {
        reverse("admin:imports", args=[access.event.slug]): ImportUploadForm()
    }
    if arrival.state != Arrival.State.IMPORTED:
        pages[""] = form
    report = arrival.report or {}
    return admin_page(
        request,
        "admin/imports/detail.html",
        answering.status,
        title=_("Import a file"),
        problems=with_fields(arrival.problems, pages),
        questions=with_fields(report.get("questions", []), pages),
        warnings=with_fields(report.get("warnings", []), pages),
        arrival=arrival,
        mails=arrival.options.get("invite") and can_mail(access.event),
        form=form,
        progress=selectors.progress_of(arrival),
        uses=arrival.excerpt and _uses(arrival.excerpt),
        sections=arrival.report and _sections(arrival.report),
        changes_anything=arrival.report and changes_anything(arrival.report),
    )


@event_button
def confirm(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    back = reverse("admin:import", args=[access.event.slug, import_id])
    digest = request.POST.get("digest", "")
    run_action(
        request, lambda: services.confirm(access, import_id=import_id, digest=digest), back=back
    )
    return redirect(back)


@event_button
def discard(request: HttpRequest, access: Access, import_id: str) -> HttpResponse:
    services.discard(access, import_id=import_id)
    messages.success(request, _("The file is forgotten."))
    return redirect("admin:imports", access.event.slug)


def _uses(excerpt: TableExcerpt) -> list[tuple[str, object]]:
    """Each heading, with what its column is taken for."""
    labels = field_labels(excerpt["kind"])
    uses: dict[int, object] = {column: labels[name] for name, column in excerpt["columns"].items()}
    uses |= dict.fromkeys(excerpt["scores"], _("Marks")) | dict.fromkeys(
        excerpt["members"], _("Members")
    )
    return [(heading, uses.get(column)) for column, heading in enumerate(excerpt["headings"])]


def _sections(report: ImportReport) -> list[dict[str, Any]]:
    listed = {thing: list(some) for thing, some in groupby(report["changes"], lambda c: c["thing"])}
    return [
        {
            **tally,
            "label": Thing(tally["thing"]).label,
            "changes": [
                {**change, "label": ChangeKind(change["outcome"]).label} for change in changes
            ],
            "more": tally["created"] + tally["changed"] + tally["skipped"] - len(changes),
        }
        for tally in report["tallies"]
        for changes in [listed.get(tally["thing"], [])]
    ]
