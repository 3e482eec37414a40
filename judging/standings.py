"""Builds one page of a run's ranking, for the public results and the organizer's preview."""

from collections.abc import Callable, Collection
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.urls import reverse

from events.access import Access
from judging.models import RankingRun
from judging.report import ResultsTable
from judging.selectors import runs

ROWS_PER_PAGE = 50


def standings_context(
    request: HttpRequest,
    access: Access,
    run: RankingRun,
    track_ids: Collection[str],
    table_of: Callable[[str | None], ResultsTable],
) -> dict[str, Any]:
    """Return the context of judging/ranking.html, for the whole field or one of these tracks."""
    track_id = asked if (asked := request.GET.get("track")) in track_ids else None
    standings = table_of(track_id)
    return {
        "standings": standings,
        "page": Paginator(standings.rows, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        "tracks": list(
            access.event.tracks.filter(external_id__in=track_ids).values("external_id", "name")
        ),
        "track_id": track_id,
        "inputs": runs.documents(run).inputs,
        "project_url_prefix": reverse("gallery", args=[access.event.slug]),
    }
