from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from evenhand.core.errors import Invalid, Refusal
from events.access import Access, May
from events.pages import event_page
from events.refusals import refuse_form
from events.selectors import tracks
from submissions import selectors, services
from submissions.forms import EntryForm
from submissions.models import ProjectVersion

PROJECTS_PER_PAGE = 48


@event_page(May.VIEW)
def gallery(request: HttpRequest, access: Access) -> HttpResponse:
    if not (access.event.gallery_is_open or access.manages):
        return render(request, "submissions/gallery_closed.html")
    track_id = request.GET.get("track")
    projects = selectors.gallery(access, track_id=track_id)
    cards = projects.values_list(
        "external_id", "version__title", "version__summary", "team__name", "track__name"
    )
    page = Paginator(cards, PROJECTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "tracks": list(tracks(access)), "track_id": track_id}
    return render(request, "submissions/gallery.html", context)


@event_page(May.VIEW)
def project(request: HttpRequest, access: Access, project_id: str) -> HttpResponse:
    found = selectors.project(access, project_id)
    context = {"project": found}
    return render(request, "submissions/project.html", context)


@event_page(May.ENTER, post=True)
def entry(request: HttpRequest, access: Access) -> HttpResponse:
    own = selectors.own_projects(access).first()
    initial = {}
    if own:
        initial = {name: getattr(own.version, name) for name in ProjectVersion.CONTENT}
        initial |= {"track": own.track.external_id, "project": own.external_id}
    posted = request.POST if request.method == "POST" else None
    form = EntryForm(posted, event=access.event, initial=initial)
    status = 200
    if form.is_bound:
        try:
            services.require_open(access)
            if not form.is_valid():
                raise Invalid({})
            saved = services.submit_project(
                access,
                project_id=form.cleaned_data["project"],
                track_id=form.cleaned_data["track"],
                content={name: form.cleaned_data[name] for name in ProjectVersion.CONTENT},
            )
        except Refusal as refusal:
            status = refuse_form(request, form, refusal)
        else:
            messages.success(request, _("Your entry is in."))
            return redirect("project", access.event.slug, saved.external_id)
    context = {"form": form, "project": own}
    return render(request, "submissions/entry.html", context, status=status)
