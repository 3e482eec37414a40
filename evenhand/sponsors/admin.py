from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import activate
from django.utils.translation import gettext as _

from evenhand.core.qr import qr_svg
from evenhand.results.models import Decision
from evenhand.sponsors import selectors, services
from evenhand.sponsors.links import sponsor_url
from events.access import Access, Permission
from events.web.admin.base import admin_page, run_action
from events.web.confirmation import confirming
from events.web.pages import event_page, paginate

CARDS_PER_PAGE = 200


@event_page(Permission.MANAGE, post=True)
def sponsors(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        return run_action(request, lambda: _act(request, access), back=request.path)
    decisions = Decision.objects.filter(prize__event=access.event, by_sponsor=True)
    chosen = set(decisions.values_list("prize", flat=True))
    return admin_page(
        request,
        "admin/sponsors.html",
        title=_("Sponsors' links"),
        rows=[
            (link, sponsor_url(link), link.prize_id in chosen)
            for link in selectors.sponsor_links(access)
        ],
        missing=selectors.prizes_without_link(access),
    )


@event_page(Permission.MANAGE)
def cards(request: HttpRequest, access: Access) -> HttpResponse:
    page = paginate(request, selectors.sponsor_links(access), CARDS_PER_PAGE)
    rows = [(link.prize, url, qr_svg(url)) for link in page for url in [sponsor_url(link)]]
    activate(access.event.language)
    context = {"title": _("Sponsors' cards"), "page": page, "rows": rows}
    return render(request, "sponsors/cards.html", context)


def _act(request: HttpRequest, access: Access) -> HttpResponse:
    with confirming(request, _("Cancel this sponsor's link?"), button=_("Cancel the link")):
        if prize_id := request.POST.get("replace"):
            services.make_link(access, prize_id=prize_id)
        elif prize_id := request.POST.get("remove"):
            services.remove_link(access, prize_id=prize_id)
        else:
            services.make_links(access)
            return redirect("admin:sponsor_cards", access.event.slug)
    return redirect(request.path)
