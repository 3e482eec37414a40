from django.urls import path

from events.api import views

urlpatterns = [
    path("events/<slug:slug>", views.EventDetail.as_view(), name="event"),
    path("events/<slug:slug>/tracks", views.TrackList.as_view(), name="tracks"),
    path("events/<slug:slug>/tracks/<slug:track_id>", views.TrackDetail.as_view(), name="track"),
    path("events/<slug:slug>/people", views.PersonList.as_view(), name="people"),
    path("events/<slug:slug>/people/<slug:person_id>", views.PersonDetail.as_view(), name="person"),
    path(
        "events/<slug:slug>/people/<slug:person_id>/reset",
        views.PlaceReset.as_view(),
        name="place_reset",
    ),
    path("invitations/<str:token>", views.Acceptance.as_view(), name="invitation"),
]
