from django.urls import path

from evenhand.core.routes import Routes
from judging import views
from judging.admin import urls as admin
from judging.api import urls as api

routes = Routes(
    event_pages=[
        path("judge/", views.queue, name="queue"),
        path("judge/<slug:round_id>/<slug:project_id>/", views.review, name="review"),
        path("judge/<slug:round_id>/<slug:project_id>/recuse/", views.recusal, name="recusal"),
        path("practice/<slug:round_id>/", views.practice, name="practice"),
    ],
    api=api.on_site,
    event_api=api.in_event,
    admin=admin.on_site,
    event_admin=admin.in_event,
)
