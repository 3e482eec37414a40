"""A sheet that is uploaded to be ranked. It is kept for a few hours, with each step made of it."""

import json
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from evenhand.core.errors import BadFile, TooLarge
from evenhand.core.progress import Progress, progress_file
from evenhand.core.tabular.findings import abridged
from events.models import new_external_id
from judging.inputs import LARGEST_AT_ONCE
from judging.scoresheets.excerpt import make_excerpt
from judging.scoresheets.forms import LISTS, link_options
from judging.scoresheets.options import RankOptions
from judging.scoresheets.packing import PackedSource, pack_upload
from judging.scoresheets.results import SheetResults
from judging.scoresheets.sheet import read_sheet, sheet_layout
from judging.scoresheets.source import SourceFile

MAX_MEGABYTES, KEPT_FOR = 5, timedelta(hours=6)
Step = dict[str, Any]


def open_upload(file: UploadedFile[bytes], **given: Any) -> PackedSource:
    if any(f and (f.size or 0) > MAX_MEGABYTES << 20 for f in (file, *map(given.get, LISTS))):
        raise TooLarge(_("The sheet is larger than 5 MB. The rank command takes larger ones."))
    return pack_upload(file, **given)


def rank_packed(packed: bytes, name: str, options: RankOptions) -> dict[str, Any]:
    """Rank a sheet in one step, and keep nothing."""
    sheet = read_sheet(SourceFile.from_bytes(packed), options)
    results = SheetResults(sheet, name, options)
    titles = {row["id"]: row["title"] for row in results.rows()}
    notes = {"reading": sheet.reading, "warnings": sheet.warnings}
    return {"report": results.report, "titles": titles, **notes}


def start_upload(account: int, **given: Any) -> str:
    """Keep the sheet and preview it. Returns the id of that step."""
    packed = open_upload(**given)
    upload, is_large = _keep(account, packed.data), packed.cells > 3 * LARGEST_AT_ONCE
    first = {"upload": upload, "name": given["file"].name, "is_large": is_large}
    return start_step(account, first, {}, ranks=False)


def start_step(account: int, before: Step, options: dict[str, Any], *, ranks: bool) -> str:
    """Read the sheet with these options and perhaps rank it, as a job if it is large."""
    step = {name: before[name] for name in ("upload", "name", "is_large")}
    name = _keep(account, json.dumps(step | {"options": options, "ranks": ranks}).encode())
    (run_step.enqueue if step["is_large"] else run_step.call)(account, name)
    return name


def find_step(account: int, name: str) -> Step | None:
    """Return one of the account's steps. It has `problems` once it is done."""
    for path in (_path(account, f"{name}-done"), _path(account, name)):
        with suppress(FileNotFoundError, ValueError), default_storage.open(path) as file:
            return dict(json.load(file))
    return None


@task()
def run_step(account: int, name: str) -> None:
    if not (step := find_step(account, name)) or "problems" in step:
        return
    outcome = {"problems": [_("The sheet could not be read. Upload it again.")], "excerpt": None}
    try:
        with (
            default_storage.open(_path(account, step["upload"])) as file,
            progress_file(name) as bar,
        ):
            outcome = _outcome(SourceFile.from_bytes(file.read()), step, bar)
    finally:
        _keep(account, json.dumps(step | outcome).encode(), f"{name}-done")


def _outcome(source: SourceFile, step: Step, progress: Progress) -> Step:
    options, refusal = RankOptions.from_mapping(step["options"]), None
    try:
        sheet = read_sheet(source, options)
        outcome: Step = {"reading": sheet.reading, "warnings": abridged(sheet.warnings)}
    except BadFile as error:
        refusal, outcome = error, {}
    progress(1, 4)
    outcome["problems"] = abridged(refusal.problems) if refusal else []
    outcome["excerpt"] = make_excerpt(
        source, lambda: sheet_layout(source, options), options, refusal
    )
    if step["ranks"] and not refusal:
        results = SheetResults(sheet, step["name"], options)
        outcome |= {"json": results.as_json(), "csv": results.as_csv()}
        progress(3, 4)
        context = results.context()
        context["warnings"] = link_options(context["warnings"], {}, RankOptions.declared())
        report = render_to_string("judging/report/sheet.html", context)
        outcome |= {"title": context["name"], "report": report, "html": results.as_html(context)}
    return outcome


def _keep(account: int, data: bytes, name: str = "") -> str:
    path = default_storage.save(
        _path(account, name := name or new_external_id()), ContentFile(data)
    )
    forget.using(run_after=timezone.now() + KEPT_FOR).enqueue(path)
    return name


@task()
def forget(path: str) -> None:
    default_storage.delete(path)


def _path(account: int, name: str) -> str:
    return f"sheets/{account}-{name}"
