from django.contrib import admin
from django.urls import include, path

from evenhand.core.routes import Patterns
from judging.admin import assignments, dashboard, planner, rubric, runs, sheet_upload

in_round = [
    path("", dashboard.home, name="round"),
    path("rubric/", rubric.rubric, name="rubric"),
    path("phase/", dashboard.phase, name="phase"),
    path("focus/", dashboard.focus, name="focus"),
    path("remind/", dashboard.remind, name="remind"),
    path("judges/<slug:judge_id>/relieve/", dashboard.relieve, name="relieve"),
    path("judges/<slug:judge_id>/give-back/", dashboard.give_back, name="give_back"),
    path("assignments/", assignments.preview, name="assignments"),
    path("assign/", assignments.assign, name="assign"),
    path("rank/", runs.rank, name="rank"),
    path("runs/<int:number>/", runs.run, name="run"),
    path("runs/<int:number>/evidence/", runs.diagnostics, name="run_diagnostics"),
    path("runs/<int:number>/methods/", runs.methods, name="run_methods"),
]

in_event: Patterns = [
    path("conflicts/", assignments.conflict_list, name="conflicts"),
    path("conflicts/<slug:conflict_id>/forget/", assignments.forget, name="forget_conflict"),
    path("rounds/<slug:round_id>/", include(in_round)),
]

on_site = [
    path("planner/", admin.site.admin_view(planner.planner), name="planner"),
    path("rank-sheet/", admin.site.admin_view(sheet_upload.rank_sheet), name="rank_sheet"),
]
