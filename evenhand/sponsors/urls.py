from django.urls import path

from evenhand.core.routes import Routes
from evenhand.sponsors import admin, api, views

LINK = "sponsors/<str:token>"

routes = Routes(
    pages=[path(f"{LINK}/", views.sponsor, name="sponsor")],
    api=[
        path(LINK, api.Sponsorship.as_view(), name="sponsor"),
        path(f"{LINK}/choice", api.SponsorChoice.as_view(), name="sponsor_choice"),
        path(f"{LINK}/entrants", api.SponsorEntrants.as_view(), name="sponsor_entrants"),
        path(
            f"{LINK}/entrants/<slug:project_id>",
            api.SponsorEntrantNote.as_view(),
            name="sponsor_note",
        ),
    ],
    event_api=[
        path("sponsor-links", api.SponsorLinks.as_view(), name="sponsor_links"),
        path(
            "prizes/<slug:prize_id>/sponsor-link",
            api.PrizeSponsorLink.as_view(),
            name="sponsor_link",
        ),
    ],
    event_admin=[
        path("awards/sponsors/", admin.sponsors, name="sponsor_links"),
        path("awards/sponsors/cards/", admin.cards, name="sponsor_cards"),
    ],
)
