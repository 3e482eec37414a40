from django.urls import path

from evenhand.core.routes import Routes
from judging.meeting import api, views

MEETING = "rounds/<slug:round_id>/meeting"

routes = Routes(
    event_pages=[
        path("meeting/<slug:round_id>/", views.panel, name="meeting"),
        path("meeting/<slug:round_id>/<slug:project_id>/", views.entry, name="meeting_entry"),
    ],
    event_api=[
        path(MEETING, api.RoundMeeting.as_view(), name="meeting"),
        path(f"{MEETING}/agenda", api.MeetingAgenda.as_view(), name="meeting_agenda"),
        path(
            f"{MEETING}/agenda/<slug:project_id>",
            api.DiscussedProject.as_view(),
            name="meeting_entry",
        ),
    ],
    event_admin=[
        path(f"{MEETING}/", views.chair, name="meeting"),
        path(f"{MEETING}/open/", views.open_meeting, name="open_meeting"),
        path(f"{MEETING}/close/", views.close_meeting, name="close_meeting"),
    ],
)
