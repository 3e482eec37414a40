"""`manage.py rank` as a page: upload a sheet, check how it is read, see the report."""

from pathlib import PurePath
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from evenhand.core.progress import read_progress
from events.access import require_account
from events.web.admin.base import admin_page
from events.web.forms import Attempt, posted
from judging.scoresheets import uploads
from judging.scoresheets.forms import OptionsForm, UploadForm, link_options
from judging.scoresheets.options import RankOptions

DOWNLOADS = {"html": "text/html", "csv": "text/csv", "json": "application/json"}


@require_http_methods(["GET", "HEAD", "POST"])
def rank_sheet(request: HttpRequest) -> HttpResponse:
    """Rank an uploaded sheet. Each step has an address of its own, so that Back works."""
    account, name = require_account(request.user).pk, slugify(request.GET.get("step", ""))[:64]
    if not (step := name and uploads.find_step(account, name)):
        return _upload(request, account, is_gone=bool(name))
    if "problems" not in step:
        return _page(request, "sheet_upload_preview", step=step, percent=read_progress(name))
    show = request.GET.get("show", "")
    if "report" in step and show in DOWNLOADS:
        stem = slugify(PurePath(step["name"]).stem, allow_unicode=True) or "scores"
        headers = {
            "Content-Disposition": content_disposition_header(True, f"{stem}-ranking.{show}")
        }
        return HttpResponse(step[show], f"{DOWNLOADS[show]}; charset=utf-8", headers=headers)
    declared = RankOptions.declared()
    form = OptionsForm(posted(request), step["options"], step["excerpt"], declared)
    if form.is_valid():
        following = uploads.start_step(account, step, form.chosen(), ranks="rank" in request.POST)
        return redirect(f"{request.path}?step={following}")
    if "report" in step and not show and not form.is_bound:
        return _page(
            request, "sheet_upload_report", report=mark_safe(step["report"]), title=step["title"]
        )
    pages = {request.path: UploadForm(), "": form}
    worded = {k: link_options(step.get(k, []), pages, declared) for k in ("problems", "warnings")}
    return _page(request, "sheet_upload_preview", 200, form=form, step=step, **worded)


def _upload(request: HttpRequest, account: int, *, is_gone: bool) -> HttpResponse:
    data = None if is_gone else posted(request)
    form = UploadForm(data, request.FILES or None, megabytes=uploads.MAX_MEGABYTES)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            return redirect(
                f"{request.path}?step={uploads.start_upload(account, **attempt.values())}"
            )
    return _page(request, "sheet_upload", attempt.status, form=form, is_gone=is_gone)


def _page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    context = {"title": _("Rank a score sheet")} | context
    return admin_page(request, f"admin/judging/{template}.html", status, **context)
