from django.urls import URLPattern, URLResolver, include, path

from evenhand.admin import overview, projects
from evenhand.routes import mounted_at

in_event = [
    path("", overview.overview, name="overview"),
    path("projects/<slug:project_id>/", projects.project, name="project"),
    *mounted_at("event_admin"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("event/<slug:slug>/", include(in_event)),
    *mounted_at("admin"),
]
