from django.urls import path

from evenhand.core.routes import Routes
from evenhand.widget import admin, api, views

routes = Routes(
    event_pages=[path("widget/", views.widget, name="widget")],
    event_api=[path("widget", api.WidgetEmbedding.as_view(), name="widget")],
    event_admin=[path("widget/", admin.widget, name="widget")],
)
