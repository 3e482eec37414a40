from django.urls import include, path

from evenhand.core.routes import Patterns
from events.web.api.base import csv_view
from judging.api import assignments, conflicts, dashboard, planner, reviews, rounds, runs
from judging.exports import assignments_csv, scores_csv
from judging.scoresheets.api import SheetRanking

in_round = [
    path("rubric", rounds.RoundRubric.as_view(), name="rubric"),
    path("rubric/preview", rounds.RubricPreview.as_view(), name="rubric_preview"),
    path("phase", rounds.RoundPhase.as_view(), name="phase"),
    path("dashboard", dashboard.Dashboard.as_view(), name="dashboard"),
    path("focus", dashboard.Focus.as_view(), name="focus"),
    path("reminders", dashboard.Reminders.as_view(), name="reminders"),
    path("assignments", assignments.Assignments.as_view(), name="assignments"),
    path(
        "assignments/<slug:judge_id>/<slug:project_id>",
        assignments.Assignment.as_view(),
        name="assignment",
    ),
    path("judges/<slug:judge_id>/relieve", assignments.Relief.as_view(), name="relieve"),
    path("practice", reviews.Practice.as_view(), name="practice"),
    path("reviews/<slug:project_id>/recuse", reviews.Recusal.as_view(), name="recusal"),
    path("reviews/<slug:project_id>", reviews.OwnReview.as_view(), name="review"),
    path("exclusions", rounds.ExclusionList.as_view(), name="exclusions"),
    path("exclusions/<slug:exclusion_id>", rounds.ExclusionDetail.as_view(), name="exclusion"),
    path("runs", runs.RunList.as_view(), name="runs"),
    path("runs/<int:number>", runs.RunDetail.as_view(), name="run"),
    path("runs/<int:number>/results.csv", runs.RunCsv.as_view(), name="run_csv"),
    path("runs/<int:number>/methods", runs.RunMethods.as_view(), name="run_methods"),
]

in_event: Patterns = [
    path("my/queue", reviews.OwnQueue.as_view(), name="my_queue"),
    path("my/scores", reviews.OwnScores.as_view(), name="my_scores"),
    path("judges/<slug:judge_id>/scores", reviews.JudgeScores.as_view(), name="judge_scores"),
    path("scores", reviews.AllScores.as_view(), name="scores"),
    path("scores.csv", csv_view(scores_csv), name="scores_csv"),
    path("assignments.csv", csv_view(assignments_csv), name="assignments_csv"),
    path("conflicts", conflicts.ConflictList.as_view(), name="conflicts"),
    path("conflicts/<slug:conflict_id>", conflicts.ConflictDetail.as_view(), name="conflict"),
    path("detected-conflicts", conflicts.DetectedConflicts.as_view(), name="detected_conflicts"),
    path("plan", planner.Planner.as_view(), name="plan"),
    path("rounds", rounds.RoundList.as_view(), name="rounds"),
    path("rounds/<slug:round_id>", rounds.RoundDetail.as_view(), name="round"),
    path("rounds/<slug:round_id>/", include(in_round)),
]

on_site = [
    path("plan", planner.SitePlanner.as_view(), name="planner"),
    path("sheet-rankings", SheetRanking.as_view(), name="rank_sheet"),
]
