"""`manage.py rank` as a page: upload a sheet, check how it is read, see the report."""

from contextlib import suppress
from pathlib import PurePath
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from evenhand.core.errors import BadFile
from evenhand.core.tabular.findings import abridged
from evenhand.core.tabular.forms import MAX_COLUMNS_OFFERED
from evenhand.core.tabular.table import HeadedTable
from judging.scoresheets.columns import ROLE_LABELS, ScoreColumns, find_table, guess_columns
from judging.scoresheets.forms import SheetForm, UploadForm
from judging.scoresheets.layouts import known_layout, open_rows
from judging.scoresheets.messages import link_options
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import is_json, read_sheet

ROWS_PREVIEWED = 6
DOWNLOADS = {
    "html": ("text/html", SheetResults.as_html),
    "csv": ("text/csv", SheetResults.as_csv),
    "json": ("application/json", SheetResults.as_json),
}


@require_http_methods(["GET", "HEAD", "POST"])
def rank_sheet(request: HttpRequest) -> HttpResponse:
    """Rank an uploaded sheet, storing nothing. Whoever mounts it decides who may come."""
    if "upload" in request.POST:
        return _proceed(request, SheetForm(request.POST), request.POST.get("show", ""))
    upload = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if upload.is_valid():
        return _proceed(request, SheetForm.starting_from(upload.cleaned_data["file"]), "")
    return _page(request, "sheet_upload", form=upload)


def _proceed(request: HttpRequest, form: SheetForm, show: str) -> HttpResponse:
    if "upload" in form.errors:
        return _page(request, "sheet_upload", form=UploadForm(), problems=form.errors["upload"])
    try:
        sheet = read_sheet(form.cleaned_data["upload"].data, form.read_options())
    except BadFile as refusal:
        return _preview(request, form, problems=abridged(refusal.problems))
    if form.is_valid() and show in DOWNLOADS:
        return _download(form.results(sheet), show)
    if form.is_valid() and show == "report":
        report = form.results(sheet).context()
        report["warnings"] = link_options(report["warnings"], {"": form}, linked=False)
        return _page(request, "sheet_upload_report", form=form, **report)
    return _preview(request, form, reading=sheet.reading, warnings=abridged(sheet.warnings))


def _preview(request: HttpRequest, form: SheetForm, **found: list[str]) -> HttpResponse:
    upload, excerpt = form.cleaned_data["upload"], {}
    is_table = not is_json(upload.data)
    # Whatever stops the preview has stopped the reading too, and is among the problems shown.
    if is_table:
        with suppress(BadFile):
            rows = open_rows(upload.data, form.read_options().sheet)
            if known_layout(rows, form.read_options()) is None:
                table = find_table(rows, form.read_options())
                columns = guess_columns(table, form.read_options())
                form.offer_columns(table, columns)
                excerpt = _excerpt(table, columns)
    context = {"form": form, "name": upload.name, "is_table": is_table, "excerpt": excerpt}
    worded = {kind: link_options(messages, {"": form}) for kind, messages in found.items()}
    return _page(request, "sheet_upload_preview", **context, **worded)


def _excerpt(table: HeadedTable, columns: ScoreColumns) -> dict[str, Any]:
    uses = dict.fromkeys(columns.scores, _("Marks"))
    uses |= {getattr(columns, role): str(label) for role, label in ROLE_LABELS.items()}
    width = min(len(table.headings), MAX_COLUMNS_OFFERED)
    return {
        "columns": [{"heading": table.label(c), "use": uses.get(c)} for c in range(width)],
        "rows": [(n, (cells + [""] * width)[:width]) for n, cells in table.body[:ROWS_PREVIEWED]],
    }


def _download(results: SheetResults, extension: str) -> HttpResponse:
    content_type, write = DOWNLOADS[extension]
    stem = slugify(PurePath(results.filename).stem, allow_unicode=True) or "scores"
    disposition = content_disposition_header(True, f"{stem}-ranking.{extension}")
    return HttpResponse(
        write(results),
        content_type=f"{content_type}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def _page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    context = admin.site.each_context(request) | {"title": _("Rank a score sheet")} | context
    return TemplateResponse(request, f"admin/judging/{template}.html", context)
