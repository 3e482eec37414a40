"""Builds one page of a run's ranking, for the public results and the organizer's preview."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.urls import reverse

from events.access import Access
from judging.models import RankingRun
from judging.selectors import runs

ROWS_PER_PAGE = 50


def standings_context(request: HttpRequest, access: Access, run: RankingRun) -> dict[str, Any]:
    outcome, names = runs.documents(run), runs.public_names(access, run)
    tracks = [
        {"external_id": key, "name": name}
        for key, name in names.tracks.items()
        if key in outcome.report["tracks"]
    ]
    track_id = request.GET.get("track")
    if track_id not in outcome.report["tracks"]:
        track_id = None
    standings = runs.standings(access, run, track_id)
    return {
        "standings": standings,
        "page": Paginator(standings.rows, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        "tracks": tracks,
        "track_id": track_id,
        "inputs": outcome.inputs,
        "project_url_prefix": reverse("gallery", args=[access.event.slug]),
    }
