from functools import partial
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from evenhand.core.documents import document_response
from evenhand.core.errors import Conflict, Hidden
from evenhand.core.images import picture_response, placeholder
from evenhand.core.paging import PagedValues
from events.access import Access, Permission
from events.models import Prize
from events.selectors import tracks
from events.web.page_cache import cached_for_visitors
from events.web.pages import event_page
from submissions.fields import LINK_FIELDS
from submissions.models import Project, Question
from submissions.models.drafts import SIZES
from submissions.pictures import open_for_viewer
from submissions.selectors import attachments, projects

PROJECTS_PER_PAGE = 48
CARD_COLUMNS = ("external_id", "version__title", "version__summary", "version__thumbnail")
FILTERS = ("q", "track", "tag", "prize")


@event_page(Permission.VIEW)
@cached_for_visitors
def gallery(request: HttpRequest, access: Access) -> HttpResponse:
    if not (access.sees_entries and (access.event.gallery_is_open or access.manages)):
        return render(request, "submissions/gallery_closed.html")
    filters = {name: request.GET.get(name, "") for name in FILTERS}
    columns = projects.card_columns(access, *CARD_COLUMNS, "team__name", "track__name")
    cards = PagedValues(projects.gallery(access, **filters), *columns)
    # Nothing is read until the template finds that it has not kept this list.
    page: Any = SimpleLazyObject(
        lambda: Paginator(cards, PROJECTS_PER_PAGE).get_page(request.GET.get("page"))
    )
    context = {
        "page": page,
        "filters": filters,
        "filtered": any(filters.values()),
        "tracks": tracks(access),
        "track_id": filters["track"],
        "prizes": access.event.prizes.filter(kind__in=[Prize.Kind.TRACK, Prize.Kind.OPT_IN]),
    }
    return render(request, "submissions/gallery.html", context)


@event_page(Permission.VIEW)
@cached_for_visitors
def project(request: HttpRequest, access: Access, project_id: str) -> HttpResponse:
    row = projects.project(access, project_id)
    private = projects.is_member_or_organizer(access, row.team)
    context = {**project_context(access, row, private=private), "base_url": settings.BASE_URL}
    context["corrections"] = projects.corrections(row) if private else []
    return render(request, "submissions/project.html", context)


def project_context(access: Access, project: Project, *, private: bool) -> dict[str, Any]:
    """Return the context of submissions/content.html. `private` adds non-public answers."""
    version, members = project.latest, projects.member_names(project.team)
    answers = projects.answers(access, version, private=private)
    files = attachments.by_hash(access, project.team, version.details)
    return {
        "project": project,
        "version": version,
        "picture_pass": projects.issue_picture_pass(access, version),
        "has_gallery": access.sees_entries,
        "team": None if projects.hides_teams(access) else project.team,
        "members": [] if members == [project.team.name] else members,
        "links": [
            (f.label, url) for n, f in LINK_FIELDS.items() if (url := version.details.get(n))
        ],
        "answers": [
            (question, files.get(str(answer)) if question.kind == Question.Kind.FILE else answer)
            for question, answer in answers
        ],
        "prizes": project.prizes.all() if "prizes" in version.details else [],
    }


@event_page(Permission.VIEW)
def image(request: HttpRequest, access: Access, image_id: str, size: str) -> HttpResponseBase:
    if size not in SIZES:
        raise Hidden
    found = projects.image(access, image_id, request.GET.get("pass", ""))
    if file := open_for_viewer(found, size):
        return picture_response(file)
    waiting = placeholder(_("Saved. It will show here soon."))
    headers = {"Cache-Control": "no-store", "Retry-After": "5"}
    return HttpResponse(waiting, "image/webp", status=202, headers=headers)


@event_page(Permission.VIEW)
def file(request: HttpRequest, access: Access, sha256: str) -> HttpResponseBase:
    return file_response(request, access, sha256)


def file_response(request: HttpRequest, access: Access, sha256: str) -> HttpResponseBase:
    found = attachments.attachment(access, sha256, request.GET.get("pass", ""))
    open_file = partial(default_storage.open, found.stored_as())
    try:
        return document_response(request, open_file, name=found.name, sha256=found.sha256)
    except FileNotFoundError:
        message = _("This file is missing from storage. Tell the organizers.")
        raise Conflict(message, code="file_missing") from None
