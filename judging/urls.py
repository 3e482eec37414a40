from django.urls import path

from judging import views

urlpatterns = [
    path("judge/", views.queue, name="queue"),
    path("judge/<slug:round_id>/<slug:project_id>/", views.review, name="review"),
    path("judge/<slug:round_id>/<slug:project_id>/recuse/", views.recusal, name="recusal"),
    path("practice/<slug:round_id>/", views.practice, name="practice"),
]
