"""The published results."""

from dataclasses import asdict

from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evenhand.core.errors import Invalid
from evenhand.core.tabular.writer import csv_response
from evenhand.results.api.serializers import (
    AwardSerializer,
    PublicationSerializer,
    ResultsSerializer,
    ScorecardSerializer,
    StandingSerializer,
)
from evenhand.results.models import Publication
from evenhand.results.page import ResultsPage
from evenhand.results.scorecards import own_scorecards
from evenhand.results.selectors import not_published, published_results, winners
from evenhand.results.visibility import public_table
from events.access import Access, Permission
from events.web.api.base import Endpoint, csv_download, paged
from events.web.api.permissions import allow
from judging.exports import results_csv
from judging.selectors import runs
from submissions.models import Team

ROUND = OpenApiParameter("round", description="By default, the earliest that is published.")
VERSION = OpenApiParameter("version", int, description="By default, the newest.")


class Published(Endpoint):
    def results_page(self) -> tuple[ResultsPage, Publication]:
        results, asked = published_results(self.access), self.request.query_params
        shown = results.pick(asked.get("round"), asked.get("version"))
        return ResultsPage(self.access, results, shown), shown

    def publication(self) -> Publication:
        return self.results_page()[1]


class Results(Published):
    serializer_class = StandingSerializer

    @extend_schema(
        parameters=[ROUND, VERSION, OpenApiParameter("track"), OpenApiParameter("page", int)],
        responses=ResultsSerializer,
    )
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """A round's published awards, and its ranking as far as `results_detail` shows it."""
        (page, shown), track_id = self.results_page(), request.query_params.get("track") or None
        if track_id and track_id not in runs.documents(shown.run).report["tracks"]:
            raise Invalid({"track": [_("These results have no such track.")]})
        table = public_table(self.access, shown.run, track_id)
        about = {
            "notices": list(map(asdict, page.notices)),
            "pending": [round.external_id for round in page.pending],
            "headline": table.headline,
        }
        return Response(
            {**PublicationSerializer(shown).data, **about, **self.page(table.rows).data}
        )


class ResultsCsv(Published):
    @extend_schema(parameters=[ROUND, VERSION])
    @csv_download
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The published ranking as a spreadsheet."""
        return results_csv(self.access, public_table(self.access, self.publication().run))


class Awards(Endpoint):
    serializer_class = AwardSerializer

    @paged
    @allow(Permission.VIEW)
    def get(self, request: Request, slug: str) -> Response:
        """The published winners of every round and of the vote, the top prize first."""
        if not (results := published_results(self.access)):
            raise not_published()
        return self.page([award for award in results.prizes() if award.project_id])


class Scorecards(Endpoint):
    serializer_class = ScorecardSerializer

    @paged
    @allow(Permission.ENTER)
    def get(self, request: Request, slug: str) -> Response:
        """What your team learns from the published results."""
        return self.page(own_scorecards(self.access))


def awards_csv(access: Access) -> StreamingHttpResponse:
    """The published winners, with their members' addresses."""
    access.require(Permission.MANAGE)
    won = [(award, award.project) for award in winners(access) if award.project]
    teams = Team.objects.prefetch_related("members").in_bulk(
        {project.team_id for _a, project in won}
    )
    rows = (
        [
            *(award.prize_name, project.external_id, award.title, project.team.name),
            "; ".join(member.email for member in teams[project.team_id].members.all()),
            *(award.shared, award.reason, award.basis, award.amount, award.currency),
        ]
        for award, project in won
    )
    header = ["prize", "project", "title", "team", "members", "shared", "reason", "basis"]
    header += ["amount", "currency"]
    return csv_response(f"{access.event.slug}-awards.csv", header, rows)
