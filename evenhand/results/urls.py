from django.urls import path

from evenhand.core.routes import Routes
from evenhand.results import views
from evenhand.results.admin import awards as awards_admin
from evenhand.results.admin import publishing
from evenhand.results.api import awards, results
from events.web.api.base import csv_view

RUN = "rounds/<slug:round_id>/runs/<int:number>"
TIE = f"{RUN}/awards/<slug:prize_id>"

routes = Routes(
    event_pages=[
        path("scorecard/", views.scorecard, name="scorecard"),
        path("results/", views.results, name="results"),
    ],
    event_api=[
        path("awards", awards.Awards.as_view(), name="awards"),
        path("awards.csv", csv_view(awards.awards_csv), name="awards_csv"),
        path("my/scorecards", awards.Scorecards.as_view(), name="scorecards"),
        path(f"{RUN}/awards", awards.Proposals.as_view(), name="proposals"),
        path(TIE, awards.TieDecision.as_view(), name="tie"),
        path(f"{TIE}/tie-break", awards.TieBreak.as_view(), name="tie_break"),
        path(
            f"{TIE}/tie-break/decision",
            awards.TieBreakDecision.as_view(),
            name="tie_break_decision",
        ),
        path("results", results.Results.as_view(), name="results"),
        path("results.csv", results.ResultsCsv.as_view(), name="results_csv"),
        path(f"{RUN}/publish", results.Publishing.as_view(), name="publish"),
        path("rounds/<slug:round_id>/reopen", results.Reopening.as_view(), name="reopen"),
    ],
    event_admin=[
        path(f"{RUN}/awards/", awards_admin.awards, name="awards"),
        path(f"{RUN}/publish/", publishing.publish, name="publish"),
        path("rounds/<slug:round_id>/reopen/", publishing.reopen, name="reopen"),
    ],
)
