from django.urls import path

from submissions import views

urlpatterns = [
    path("projects/", views.gallery, name="gallery"),
    path("projects/<slug:project_id>/", views.project, name="project"),
    path("entry/", views.entry, name="entry"),
]
