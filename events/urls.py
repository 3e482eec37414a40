from django.urls import path, re_path

from evenhand.core.routes import Routes
from events import views
from events.admin.levels import levels
from events.api import catalogue, pictures
from events.api import views as api

COVER = r"^covers/(?P<seed>[0-9a-f]{6})"

routes = Routes(
    pages=[
        path("invitations/<token>/", views.invitation, name="invitation"),
        re_path(r"^accents/(?P<colour>[0-9a-f]{6})\.css$", views.accent, name="accent"),
        re_path(rf"{COVER}\.png$", views.generated_cover, name="cover"),
        re_path(rf"{COVER}-won\.png$", views.generated_cover, {"medal": True}, name="medal"),
    ],
    event_pages=[
        path("register/", views.register, name="register"),
        path("consents/", views.consents, name="consents"),
        path("logo.webp", views.logo, name="logo"),
        path("cover.webp", views.cover, name="event_cover"),
        path("sponsors/<slug:row_id>/logo.webp", views.sponsor_logo, name="sponsor_logo"),
    ],
    api=[
        path("events/<slug:slug>", api.EventDetail.as_view(), name="event"),
        path("invitations/<str:token>", api.Acceptance.as_view(), name="invitation"),
    ],
    event_api=[
        path("logo", pictures.Logo.as_view(), name="logo"),
        path("cover", pictures.Cover.as_view(), name="event_cover"),
        path("sponsors", catalogue.SponsorList.as_view(), name="event_sponsors"),
        path("sponsors/<slug:row_id>", catalogue.SponsorDetail.as_view(), name="event_sponsor"),
        path("sponsors/<slug:row_id>/logo", pictures.SponsorLogo.as_view(), name="sponsor_logo"),
        path("archive", api.Archive.as_view(), name="archive"),
        path("registration", api.Registration.as_view(), name="registration"),
        path("my/consents", api.OwnConsents.as_view(), name="consents"),
        path("tracks", catalogue.TrackList.as_view(), name="tracks"),
        path("tracks/<slug:row_id>", catalogue.TrackDetail.as_view(), name="track"),
        path("prizes", catalogue.PrizeList.as_view(), name="prizes"),
        path("prizes/<slug:row_id>", catalogue.PrizeDetail.as_view(), name="prize"),
        path("levels", catalogue.Levels.as_view(), name="levels"),
        path("mail-invitations", api.Mailing.as_view(), name="mailing"),
        path("people", api.PersonList.as_view(), name="people"),
        path("people/<slug:person_id>", api.PersonDetail.as_view(), name="person"),
        path("people/<slug:person_id>/reset", api.PlaceReset.as_view(), name="place_reset"),
    ],
    event_admin=[path("levels/", levels, name="levels")],
)
