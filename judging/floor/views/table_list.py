from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from events.access import Access, Permission
from events.web.page_cache import cached_for_visitors
from events.web.pages import event_page, paginate
from judging.floor import selectors

PER_SCREEN = 60


@event_page(Permission.VIEW)
@cached_for_visitors
def table_list(request: HttpRequest, access: Access) -> HttpResponse:
    """List the tables. With `?turn`, as on a projector, the pages turn by themselves."""
    page = paginate(request, selectors.table_list(access), PER_SCREEN)
    following = page.number % page.paginator.num_pages + 1
    return render(request, "floor/table_list.html", {"page": page, "following": following})
