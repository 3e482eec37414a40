from django import forms
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from evenhand.archives import dogfood, downloads, uploads
from evenhand.core.models import max_length
from events.access import Access, Permission, require_admin
from events.models import Event
from events.web.admin.base import admin_page
from events.web.admin.jobs import FinishedJob, needs_job, start_job, waits_for_job
from events.web.forms import Attempt, posted
from events.web.pages import event_page


class RestoreForm(forms.Form):
    file = forms.FileField(
        label=_("Archive"),
        help_text=_("Up to 150 MB. The import_event command takes larger ones."),
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )
    slug = forms.SlugField(
        label=_("Short name"),
        max_length=max_length(Event, "slug"),
        required=False,
        help_text=_("Part of every link. Leave empty to keep the archive's own."),
    )


@event_page(Permission.MANAGE, post=True)
@waits_for_job
def export(request: HttpRequest, access: Access, job: FinishedJob | None) -> HttpResponseBase:
    if request.method == "POST":
        work = downloads.store_workbook if "xlsx" in request.POST else downloads.store_archive
        return start_job(request, access, work)
    ready = job.result.rpartition(".")[2] if job and default_storage.exists(job.result) else ""
    if job and ready and "download" in request.GET:
        file, name = default_storage.open(job.result), f"{access.event.slug}.{ready}"
        return FileResponse(
            file, as_attachment=True, filename=name, headers={"Cache-Control": "no-store"}
        )
    rounds = [
        {
            "round": round,
            "refusal": dogfood.why_not_exportable(round),
            "warnings": dogfood.export_warnings(round),
        }
        for round in access.event.rounds.select_related("rubric")
    ]
    return admin_page(
        request,
        "admin/archives/export.html",
        title=_("Export"),
        rounds=rounds,
        ready=ready,
        is_long=needs_job(downloads.archive_size(access.event)),
    )


@require_http_methods(["GET", "HEAD", "POST"])
def restore(request: HttpRequest) -> HttpResponse:
    require_admin(request.user)
    form = RestoreForm(posted(request), request.FILES or None)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            started = uploads.start_restore(request.user, **attempt.values())
            return redirect("admin:restoring", started.id)
    title = _("Restore an event")
    return admin_page(
        request, "admin/archives/restore.html", attempt.status, title=title, form=form
    )


@require_safe
def restoring(request: HttpRequest, restore_id: str) -> HttpResponse:
    job = uploads.restore_status(request.user, restore_id)
    return admin_page(
        request, "admin/archives/restoring.html", title=_("Restore an event"), job=job
    )
