from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from evenhand.portal.admin import awards, lifecycle, overview, projects, publishing
from evenhand.portal.features import mounted_at
from judging.admin import assigning, dashboard, planner, rubric, runs, sheet_upload
from submissions.admin import eligibility

in_round = [
    path("rubric/", rubric.rubric, name="rubric"),
    path("", dashboard.home, name="round"),
    path("phase/", dashboard.phase, name="phase"),
    path("focus/", dashboard.focus, name="focus"),
    path("remind/", dashboard.remind, name="remind"),
    path("judges/<slug:judge_id>/relieve/", dashboard.relieve, name="relieve"),
    path("assignments/", assigning.preview, name="assignments"),
    path("assign/", assigning.assign, name="assign"),
    path("runs/<int:number>/awards/", awards.awards, name="awards"),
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
    path("planner/", admin.site.admin_view(planner.planner), name="planner"),
    path("event/<slug:slug>/conflicts/", assigning.conflict_list, name="conflicts"),
    path(
        "event/<slug:slug>/conflicts/<slug:conflict_id>/forget/",
        assigning.forget,
        name="forget_conflict",
    ),
    path("event/<slug:slug>/open/", lifecycle.open_to_public, name="open"),
    path("event/<slug:slug>/clone/", lifecycle.clone, name="clone"),
    path("event/<slug:slug>/archive/", lifecycle.archive, name="archive"),
    path("event/<slug:slug>/eligibility/", eligibility.queue, name="eligibility"),
    path("event/<slug:slug>/projects/<slug:project_id>/", projects.project, name="project"),
    path("event/<slug:slug>/rounds/<slug:round_id>/", include(in_round)),
    path("event/<slug:slug>/", include(mounted_at("event_admin"))),
    *mounted_at("admin"),
]
