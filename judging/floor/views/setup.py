"""Tables and badges in the admin, and their pages for printing."""

from collections import defaultdict
from operator import itemgetter
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import activate, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from evenhand.core.errors import Invalid
from evenhand.core.qr import qr_svg
from evenhand.core.text import fold, name_some
from events.access import Access, Permission
from events.web.admin.base import admin_page
from events.web.confirmation import confirming
from events.web.forms import Attempt, posted
from events.web.pages import event_page
from judging.floor import selectors
from judging.floor.badges import badge_url
from judging.floor.models import Place
from judging.floor.services.badges import MOST_DAYS, USUAL_DAYS, issue_badges, revoke_badge
from judging.floor.services.table_file import MAX_FILE_BYTES, import_tables
from judging.floor.services.tables import number_tables, set_tables

ROWS_PER_PAGE, BADGES_PER_PAGE, CARDS_PER_PAGE = 50, 48, 200


class TablesForm(forms.Form):
    zones = forms.CharField(
        label=gettext_lazy("Zones, if there are several"),
        help_text=gettext_lazy("With commas between, such as: Main hall, Library"),
        required=False,
    )
    file = forms.FileField(
        label=gettext_lazy("A CSV or XLSX file"),
        help_text=gettext_lazy("Headed Project (a title or an id), Table and, if you like, Zone."),
        required=False,
    )


class BadgesForm(forms.Form):
    days = forms.IntegerField(
        label=gettext_lazy("Days that a new badge works for"),
        help_text=gettext_lazy("Counted from now, or from the start of judging if that is later."),
        min_value=1,
        max_value=MOST_DAYS,
        initial=USUAL_DAYS,
    )


@event_page(Permission.MANAGE, post=True)
def tables(request: HttpRequest, access: Access) -> HttpResponse:
    form = TablesForm(posted(request), request.FILES or None)
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            values = attempt.values()
            if values["file"]:
                with confirming(request, _("Import these tables?"), button=_("Import")):
                    moved = import_tables(access, data=values["file"].read(MAX_FILE_BYTES + 1))
            elif "file" in request.POST:
                raise Invalid({"file": [_("Choose a file to import.")]})
            elif "zones" in request.POST:
                zones = [zone for zone in values["zones"].split(",") if zone.strip()]
                moved = number_tables(access, zones=zones)
            else:
                moved = set_tables(access, places=_edited(request))
            messages.success(request, _("Tables changed: %d.") % moved)
            return redirect(request.get_full_path())
    rows = selectors.tables(access)
    page = Paginator(_matching(request, rows), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return admin_page(
        request,
        "floor/tables.html",
        attempt.status,
        title=_("Tables"),
        form=form,
        page=page,
        projects=len(rows),
        shared=_shared_tables(rows),
        without_table=sum(not row["table"] for row in rows),
    )


def _shared_tables(rows: list[dict[str, str]]) -> str:
    titles = defaultdict(list)
    for row in filter(itemgetter("table"), rows):
        titles[f"{row['zone']} {row['table']}".strip()].append(row["title"])
    return name_some(f"{at} ({name_some(some)})" for at, some in titles.items() if len(some) > 1)


def _edited(request: HttpRequest) -> dict[str, Place]:
    """Return only what was changed on this page, so as not to undo a colleague's change."""
    columns = map(request.POST.getlist, ["project", "table", "zone", "old_table", "old_zone"])
    return {
        project: (table, zone)
        for project, table, zone, *before in zip(*columns, strict=False)
        if [table, zone] != before
    }


def _matching(request: HttpRequest, rows: list[dict[str, str]]) -> list[dict[str, str]]:
    wanted = fold(request.GET.get("q", ""))
    return [row for row in rows if not wanted or wanted in fold(" ".join(row.values()))]


@event_page(Permission.MANAGE)
def table_cards(request: HttpRequest, access: Access) -> HttpResponse:
    rows = _matching(request, [row for row in selectors.tables(access) if row["table"]])
    page = Paginator(rows, CARDS_PER_PAGE).get_page(request.GET.get("page"))
    activate(access.event.language)
    return render(request, "floor/print_cards.html", {"title": _("Table cards"), "page": page})


@event_page(Permission.MANAGE, post=True)
def badges(request: HttpRequest, access: Access) -> HttpResponse:
    form = BadgesForm(posted(request))
    attempt = Attempt(request, form)
    if form.is_bound:
        with attempt:
            if judge_id := request.POST.get("revoke"):
                with confirming(request, _("Revoke this badge?"), button=_("Revoke")):
                    revoke_badge(access, judge_id=judge_id)
                messages.success(request, _("That badge no longer works."))
            else:
                judges = request.POST.getlist("judge")
                with confirming(request, _("Replace their badges?"), button=_("Replace")):
                    issued = issue_badges(access, judges=judges, **attempt.values())
                messages.success(request, _("Badges issued: %d.") % issued)
            return redirect(request.get_full_path())
    judges_page = Paginator(selectors.judges_with_badges(access), ROWS_PER_PAGE)
    page = judges_page.get_page(request.GET.get("page"))
    address = urlsplit(settings.BASE_URL)
    return admin_page(
        request,
        "floor/badges.html",
        attempt.status,
        title=_("Badges"),
        form=form,
        page=page,
        rows=[(judge, selectors.badge_of(judge)) for judge in page],
        base_url=settings.BASE_URL,
        only_this_computer=address.hostname in ("localhost", "127.0.0.1", "::1"),
        plain_http=address.scheme == "http",
    )


@never_cache
@event_page(Permission.MANAGE)
def printed_badges(request: HttpRequest, access: Access) -> HttpResponse:
    judges = selectors.judges_with_badges(access)
    if judge_id := request.GET.get("judge"):
        judges = judges.filter(external_id=judge_id)
    working = [badge for judge in judges if (badge := selectors.badge_of(judge))]
    page = Paginator(working, BADGES_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(badge, url := badge_url(badge), qr_svg(url)) for badge in page]
    activate(access.event.language)
    context = {"title": _("Badges"), "page": page, "rows": rows}
    return render(request, "floor/print_badges.html", context)
