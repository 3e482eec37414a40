"""Runs an admin page's long work as a job. The page shows its progress, and then its result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django_tasks import TaskResultStatus, task
from django_tasks.exceptions import TaskResultDoesNotExist, TaskResultMismatch

from evenhand.core.errors import NotFound, Refusal
from evenhand.core.progress import progress_file, read_progress
from events.access import Access, Permission, authorize, require_account
from events.models import Event, User, new_external_id
from events.web.admin.base import admin_page

# Projects and reviews together. Whatever reads them all takes about a second for so many.
MOST_ROWS_INLINE = 10_000

View = Callable[..., HttpResponseBase]


@dataclass(frozen=True)
class FinishedJob:
    arguments: dict[str, Any]
    result: Any


def needs_job(rows: int) -> bool:
    return rows > MOST_ROWS_INLINE


def start_job(
    request: HttpRequest, access: Access, work: Callable[..., Any], page: str = "", **arguments: Any
) -> HttpResponse:
    """Queue `work(access, progress, **arguments)`, and lead to the page that waits for it.

    That is this page unless another is given. The arguments and the result are stored as JSON.
    """
    page, query = page or request.path, request.GET.copy()
    query["job"] = run_job.enqueue(
        work=f"{work.__module__}.{work.__name__}",
        arguments=arguments,
        event_id=access.event.pk,
        user_id=require_account(request.user).pk,
        page=page,
        name=f"job-{new_external_id()}",
    ).id
    return redirect(f"{page}?{query.urlencode()}")


@task()
def run_job(
    *, work: str, arguments: dict[str, Any], event_id: int, user_id: int, page: str, name: str
) -> dict[str, Any]:
    try:
        user, event = User.objects.get(pk=user_id, is_active=True), Event.objects.get(pk=event_id)
        with progress_file(name) as progress:
            access = authorize(user, event.slug, Permission.MANAGE)
            return {"result": import_string(work)(access, progress, **arguments)}
    except Refusal as refusal:
        return {"problem": str(refusal)}


def waits_for_job(view: View) -> View:
    """Decorate an organizer's page, which gets the `job` in its address once that has finished."""

    @wraps(view)
    def page(request: HttpRequest, access: Access, **ids: Any) -> HttpResponseBase:
        try:
            job = run_job.get_result(request.GET.get("job", ""))
        except (TaskResultDoesNotExist, TaskResultMismatch):  # Or it was forgotten after a week.
            return view(request, access, job=None, **ids)
        if (job.kwargs["event_id"], job.kwargs["page"]) != (access.event.pk, request.path):
            raise NotFound
        context: dict[str, Any] = {
            "title": _("Working on it"),
            "percent": read_progress(job.kwargs["name"]),
        }
        if job.is_finished:
            ending = job.return_value if job.status == TaskResultStatus.SUCCESSFUL else None
            if ending and "result" in ending:
                finished = FinishedJob(job.kwargs["arguments"], ending["result"])
                return view(request, access, job=finished, **ids)
            problem = ending["problem"] if ending else _("The server's log has the cause.")
            context = {"title": _("It could not be done"), "problem": problem}
        return admin_page(request, "admin/job.html", **context)

    return page
