from django.urls import path

from evenhand.core.routes import Routes
from evenhand.home import views

routes = Routes(
    pages=[path("", views.home, name="home")], event_pages=[path("", views.event, name="event")]
)
