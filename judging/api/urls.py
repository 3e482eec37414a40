from django.urls import include, path

from events.api.base import csv_view
from judging.api import reviews, rounds, runs
from judging.exports import scores_csv

in_round = [
    path("rubric", rounds.RoundRubric.as_view(), name="rubric"),
    path("assignments", rounds.Assignments.as_view(), name="assignments"),
    path("reviews/<slug:project_id>", reviews.OwnReview.as_view(), name="review"),
    path("exclusions", rounds.ExclusionList.as_view(), name="exclusions"),
    path("exclusions/<slug:exclusion_id>", rounds.ExclusionDetail.as_view(), name="exclusion"),
    path("runs", runs.RunList.as_view(), name="runs"),
    path("runs/<int:number>", runs.RunDetail.as_view(), name="run"),
    path("runs/<int:number>/results.csv", runs.RunCsv.as_view(), name="run_csv"),
    path("runs/<int:number>/methods", runs.RunMethods.as_view(), name="run_methods"),
]

urlpatterns = [
    path("my/queue", reviews.OwnQueue.as_view(), name="my_queue"),
    path("my/scores", reviews.OwnScores.as_view(), name="my_scores"),
    path("judges/<slug:judge_id>/scores", reviews.JudgeScores.as_view(), name="judge_scores"),
    path("scores", reviews.AllScores.as_view(), name="scores"),
    path("scores.csv", csv_view(scores_csv), name="scores_csv"),
    path("rounds", rounds.RoundList.as_view(), name="rounds"),
    path("rounds/<slug:round_id>", rounds.RoundDetail.as_view(), name="round"),
    path("rounds/<slug:round_id>/", include(in_round)),
]
