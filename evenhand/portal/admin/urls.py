from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from evenhand.portal.admin import lifecycle, overview, projects, publishing
from judging.admin import rubric, runs, sheet_upload
from submissions.admin import eligibility

in_round = [
    path("rubric/", rubric.rubric, name="rubric"),
    path("assign/", runs.assign, name="assign"),
    path("rank/", runs.rank, name="rank"),
    path("reopen/", publishing.reopen, name="reopen"),
    path("runs/<int:number>/", runs.run, name="run"),
    path("runs/<int:number>/evidence/", runs.diagnostics, name="run_diagnostics"),
    path("runs/<int:number>/methods/", runs.methods, name="run_methods"),
    path("runs/<int:number>/publish/", publishing.publish, name="publish"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("rank-sheet/", admin.site.admin_view(sheet_upload.rank_sheet), name="rank_sheet"),
    path("event/<slug:slug>/", overview.overview, name="overview"),
    path("event/<slug:slug>/open/", lifecycle.open_to_public, name="open"),
    path("event/<slug:slug>/clone/", lifecycle.clone, name="clone"),
    path("event/<slug:slug>/archive/", lifecycle.archive, name="archive"),
    path("event/<slug:slug>/eligibility/", eligibility.queue, name="eligibility"),
    path("event/<slug:slug>/projects/<slug:project_id>/", projects.project, name="project"),
    path("event/<slug:slug>/rounds/<slug:round_id>/", include(in_round)),
]
