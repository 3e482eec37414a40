from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from evenhand.sponsors import selectors, services
from evenhand.sponsors.forms import SponsorForm
from evenhand.sponsors.links import open_link
from events.models import Event
from events.web.forms import Attempt, posted
from events.web.pages import form_page, paginate, refusal_of

PER_PAGE = 100


@form_page
@never_cache
def sponsor(request: HttpRequest, token: str) -> HttpResponse:
    link = open_link(token)
    event = link.event
    everyone, choice = selectors.stands(link), selectors.own_choice(link)
    page = paginate(request, everyone, PER_PAGE)
    form = SponsorForm(
        posted(request),
        places=link.prize.places,
        choice=choice,
        everyone=everyone,
        shown=list(page),
    )
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            attempt.values()
            services.save_notes(link, notes=form.changed_notes())
            if changed := form.changed_choice():
                services.choose(link, **changed)
            messages.success(request, _("Saved."))
            return redirect(request.get_full_path())
    return attempt.render(
        "sponsors/sponsor.html",
        link=link,
        page=page,
        choice=choice,
        has_pages=event.entries_are_public and event.visibility != Event.Visibility.DRAFT,
        closed=refusal_of(lambda: services.require_open(link)),
    )
