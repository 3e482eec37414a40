from django.urls import path

from evenhand.core.routes import Routes
from evenhand.lifecycle import api, views

routes = Routes(
    api=[path("events", api.EventList.as_view(), name="events")],
    event_api=[path("clone", api.Cloning.as_view(), name="clone")],
    event_admin=[
        path("open/", views.open_to_public, name="open"),
        path("clone/", views.clone, name="clone"),
        path("archive/", views.archive, name="archive"),
    ],
)
