from django.urls import include, path

from evenhand.api.schema import Schema, docs
from evenhand.routes import mounted_at

app_name = "api"

urlpatterns = [
    path("schema", Schema.as_view(), name="schema"),
    path("docs", docs, name="docs"),
    path("events/<slug:slug>/", include(mounted_at("event_api"))),
    *mounted_at("api"),
]
