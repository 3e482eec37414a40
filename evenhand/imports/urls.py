from django.urls import path

from evenhand.core.routes import Routes
from evenhand.imports import api, views
from evenhand.imports.services import INVITE_OPTIONS

routes = Routes(
    event_admin=[
        path("imports/", views.upload, name="imports"),
        path("imports/<slug:import_id>/", views.detail, name="import"),
        path("imports/<slug:import_id>/discard/", views.discard, name="discard_import"),
        path("invite/", views.upload, INVITE_OPTIONS, name="invite"),
    ],
    event_api=[
        path("judges/import", api.JudgeSheet.as_view(), name="judge_sheet"),
        path("imports", api.ImportList.as_view(), name="imports"),
        path("imports/<slug:import_id>", api.ImportDetail.as_view(), name="import"),
        path(
            "imports/<slug:import_id>/confirmation",
            api.ImportConfirmation.as_view(),
            name="import_confirmation",
        ),
    ],
)
