from django.urls import path

from evenhand.announcements import admin, api, views
from evenhand.core.routes import Routes

ONE = "announcements/<slug:announcement_id>"

routes = Routes(
    event_pages=[path("announcements/", views.announcements, name="announcements")],
    event_api=[
        path("announcements", api.Announcements.as_view(), name="announcements"),
        path(
            "announcements/preview", api.AnnouncementPreview.as_view(), name="announcement_preview"
        ),
        path(ONE, api.AnnouncementDetail.as_view(), name="announcement"),
        path("my/announcements", api.OwnAnnouncements.as_view(), name="own_announcements"),
    ],
    event_admin=[
        path("announcements/", admin.announcements, name="announcements"),
        path(f"{ONE}/withdraw/", admin.withdraw, name="withdraw_announcement"),
    ],
)
