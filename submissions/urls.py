from django.urls import path

from submissions.views import entry, gallery, teams

urlpatterns = [
    path("projects/", gallery.gallery, name="gallery"),
    path("projects/<slug:project_id>/", gallery.project, name="project"),
    path("projects/<slug:project_id>/versions/<int:number>/", entry.receipt, name="receipt"),
    path("images/<slug:image_id>/<slug:size>.webp", gallery.image, name="image"),
    path("team/", teams.team, name="team"),
    path("entry/", entry.entry, name="entry"),
    path("entry/preview/", entry.preview, name="entry_preview"),
]
