"""The widget, the one page that other sites may frame.

It never reads the session and changes nothing, so a framing site can do no more than a visitor.
"""

from typing import Any

from csp.constants import NONE
from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from evenhand.core.errors import Hidden, Invalid
from evenhand.core.paging import PagedValues
from evenhand.results.page import ResultsPage
from evenhand.results.selectors import published_results
from evenhand.results.visibility import public_table
from evenhand.widget.options import WidgetForm
from events.access import Access, Permission, authorize
from events.web.page_cache import cached_for_visitors
from events.web.pages import paginate
from submissions.selectors import projects

CARD = (
    "external_id",
    "version__title",
    "version__summary",
    "version__thumbnail",
    "team__name",
    "track__name",
)


@xframe_options_exempt
@csp_replace({"frame-ancestors": None, "form-action": [NONE]})  # type: ignore[arg-type]
@require_safe
def widget(request: HttpRequest, slug: str) -> HttpResponseBase:
    # The portal's own refusals cannot be framed, and would leave a broken box on the page.
    try:
        return _widget(request, authorize(AnonymousUser(), slug, Permission.VIEW))
    except Hidden:
        status, message = 404, _("This event does not exist, or it is not public yet.")
    except Invalid as invalid:
        status, message = 400, _("The widget's address is wrong. %s") % invalid
    return render(request, "widget/base.html", {"message": message}, status=status)


@cached_for_visitors
def _widget(request: HttpRequest, access: Access) -> HttpResponse:
    options = WidgetForm(request.GET).options()
    if (track := options["track"]) and not access.event.tracks.filter(external_id=track).exists():
        raise Invalid({"track": [_("This event has no such track.")]})
    context = {"gallery": _gallery, "results": _results}[options["show"]](access, options)
    page = paginate(request, context.pop("rows", []), options["size"])
    context |= {"event": access.event, "theme": options["theme"], "page": page}
    return render(request, f"widget/{options['show']}.html", context)


def _gallery(access: Access, options: dict[str, Any]) -> dict[str, Any]:
    if not access.sees_entries:
        return {"message": access.event.entries_notice}
    if not access.event.gallery_is_open:
        return {"message": _("The projects appear here when submissions close.")}
    entries = projects.gallery(access, track=options["track"])
    return {"rows": PagedValues(entries, *projects.card_columns(access, *CARD))}


def _results(access: Access, options: dict[str, Any]) -> dict[str, Any]:
    published = published_results(access)
    try:
        page = ResultsPage.opened_at(access, published, options["round"])
    except Hidden:
        page = ResultsPage(access, published, None)
    if page.shown is None:
        message = _("The judges' results appear here once they are published.")
        return {"results": page, "message": message}
    table = public_table(access, page.shown.run, options["track"] or None)
    return {"results": page, "headline": table.headline, "rows": table.rows}
