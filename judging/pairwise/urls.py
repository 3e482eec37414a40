from django.urls import path

from evenhand.core.routes import Routes
from judging.pairwise import admin, api

ROUND = "rounds/<slug:round_id>"

routes = Routes(
    event_api=[
        path(f"{ROUND}/activity", api.RoundActivity.as_view(), name="activity"),
        path(f"{ROUND}/comparisons", api.ComparisonList.as_view(), name="comparisons"),
        path(f"{ROUND}/comparisons.csv", api.ComparisonsCsv.as_view(), name="comparisons_csv"),
        path(f"{ROUND}/excluded-spans", api.SpanList.as_view(), name="spans"),
        path(f"{ROUND}/excluded-spans/<slug:span_id>", api.SpanDetail.as_view(), name="span"),
    ],
    event_admin=[
        path(f"{ROUND}/comparisons/", admin.comparisons, name="comparisons"),
        path(f"{ROUND}/exclude-burst/", admin.exclude_burst, name="exclude_burst"),
    ],
)
