from django.urls import path

from evenhand.archives import admin, api
from evenhand.core.routes import Routes

routes = Routes(
    api=[
        path("restores", api.Restores.as_view(), name="restores"),
        path("restores/<slug:restore_id>", api.RestoreProgress.as_view(), name="restore"),
    ],
    event_api=[
        path("export.zip", api.EventExport.as_view(), name="export"),
        path("export.xlsx", api.WorkbookExport.as_view(), name="workbook"),
        path("rounds/<slug:round_id>/dogfood.json", api.DogfoodExport.as_view(), name="dogfood"),
    ],
    admin=[
        path("restore/", admin.restore, name="restore"),
        path("restore/<slug:restore_id>/", admin.restoring, name="restoring"),
    ],
    event_admin=[path("export/", admin.export, name="export")],
)
