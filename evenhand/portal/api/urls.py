from django.urls import URLPattern, URLResolver, include, path

from evenhand.portal.api import awards, events, results
from evenhand.portal.api.schema import Schema, docs
from evenhand.portal.features import mounted_at
from events.api.base import csv_view
from submissions.api.teams import Joining

app_name = "api"
RUN = "rounds/<slug:round_id>/runs/<int:number>"
TIE = f"{RUN}/awards/<slug:prize_id>"

in_event: list[URLPattern | URLResolver] = [
    path("", include("submissions.api.urls")),
    path("", include("judging.api.urls")),
    path("clone", events.Cloning.as_view(), name="clone"),
    path("audit", events.AuditLog.as_view(), name="audit"),
    path("audit.csv", events.AuditLogCsv.as_view(), name="audit_csv"),
    path("awards", awards.Awards.as_view(), name="awards"),
    path("awards.csv", csv_view(awards.awards_csv), name="awards_csv"),
    path("my/scorecards", awards.Scorecards.as_view(), name="scorecards"),
    path(f"{RUN}/awards", awards.Proposals.as_view(), name="proposals"),
    path(TIE, awards.TieDecision.as_view(), name="tie"),
    path(f"{TIE}/tie-break", awards.TieBreak.as_view(), name="tie_break"),
    path(f"{TIE}/tie-break/decision", awards.TieBreakDecision.as_view(), name="tie_break_decision"),
    path("results", results.Results.as_view(), name="results"),
    path("results.csv", results.ResultsCsv.as_view(), name="results_csv"),
    path(f"{RUN}/publish", results.Publishing.as_view(), name="publish"),
    path("rounds/<slug:round_id>/reopen", results.Reopening.as_view(), name="reopen"),
    *mounted_at("event_api"),
]

urlpatterns = [
    path("schema", Schema.as_view(), name="schema"),
    path("docs", docs, name="docs"),
    path("events", events.EventList.as_view(), name="events"),
    path("events/<slug:slug>/", include(in_event)),
    path("team-invitations/<str:token>", Joining.as_view(), name="team_invitation"),
    path("", include("events.api.urls")),
    path("", include("evenhand.portal.api.site_urls")),
    path("", include("evenhand.portal.accounts.api")),
    *mounted_at("api"),
]
