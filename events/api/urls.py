from django.urls import include, path

from events.api import catalogue, views

in_event = [
    path("logo", views.Logo.as_view(), name="logo"),
    path("archive", views.Archive.as_view(), name="archive"),
    path("registration", views.Registration.as_view(), name="registration"),
    path("tracks", catalogue.TrackList.as_view(), name="tracks"),
    path("tracks/<slug:row_id>", catalogue.TrackDetail.as_view(), name="track"),
    path("prizes", catalogue.PrizeList.as_view(), name="prizes"),
    path("prizes/<slug:row_id>", catalogue.PrizeDetail.as_view(), name="prize"),
    path("mail-invitations", views.Mailing.as_view(), name="mailing"),
    path("people", views.PersonList.as_view(), name="people"),
    path("people/<slug:person_id>", views.PersonDetail.as_view(), name="person"),
    path("people/<slug:person_id>/reset", views.PlaceReset.as_view(), name="place_reset"),
]

urlpatterns = [
    path("events/<slug:slug>", views.EventDetail.as_view(), name="event"),
    path("events/<slug:slug>/", include(in_event)),
    path("invitations/<str:token>", views.Acceptance.as_view(), name="invitation"),
]
