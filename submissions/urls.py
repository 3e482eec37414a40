from django.urls import path

from evenhand.core.routes import Routes
from events.web.api.base import csv_view
from submissions import exports
from submissions.admin.corrections import correction
from submissions.admin.eligibility import queue
from submissions.api import corrections, drafts, eligibility, projects, teams
from submissions.views import entry, gallery
from submissions.views import teams as team_pages

ANSWER = "projects/<slug:project_id>/answers/<slug:question_id>"

routes = Routes(
    pages=[path("join/<token>/", team_pages.team_invitation, name="team_invitation")],
    event_pages=[
        path("projects/", gallery.gallery, name="gallery"),
        path("projects/<slug:project_id>/", gallery.project, name="project"),
        path("projects/<slug:project_id>/versions/<int:number>/", entry.receipt, name="receipt"),
        path("images/<slug:image_id>/<slug:size>.webp", gallery.image, name="image"),
        path("files/<slug:sha256>/", gallery.file, name="file"),
        path("team/", team_pages.team, name="team"),
        path("entry/", entry.entry, name="entry"),
        path("entry/history/", entry.history, name="entry_history"),
        path("entry/preview/", entry.preview, name="entry_preview"),
    ],
    api=[path("team-invitations/<str:token>", teams.Joining.as_view(), name="team_invitation")],
    event_api=[
        path("questions", projects.QuestionList.as_view(), name="questions"),
        path("questions/<slug:row_id>", projects.QuestionDetail.as_view(), name="question"),
        path("projects", projects.ProjectList.as_view(), name="projects"),
        path("projects/<slug:project_id>", projects.ProjectDetail.as_view(), name="project"),
        path(
            "projects/<slug:project_id>/versions", projects.VersionList.as_view(), name="versions"
        ),
        path(ANSWER, corrections.CorrectedAnswer.as_view(), name="corrected_answer"),
        path(f"{ANSWER}/file", corrections.CorrectedFile.as_view(), name="corrected_file"),
        path("files/<slug:sha256>", projects.FileDownload.as_view(), name="file"),
        path("my/team", teams.OwnTeam.as_view(), name="my_team"),
        path("my/team/link", teams.InviteLink.as_view(), name="team_link"),
        path("my/team/captain", teams.Captain.as_view(), name="team_captain"),
        path("my/team/members/<slug:member_id>", teams.Member.as_view(), name="team_member"),
        path("my/draft", drafts.OwnDraft.as_view(), name="draft"),
        path("my/draft/history", drafts.DraftHistory.as_view(), name="entry_history"),
        path("my/draft/images", drafts.DraftImages.as_view(), name="draft_images"),
        path("my/draft/images/<slug:image_id>", drafts.DraftImage.as_view(), name="draft_image"),
        path("my/draft/files/<slug:question_id>", drafts.DraftFile.as_view(), name="draft_file"),
        path("my/submission", drafts.Submission.as_view(), name="submission"),
        path("teams", teams.TeamList.as_view(), name="teams"),
        path("teams/<slug:team_id>", teams.TeamDetail.as_view(), name="team"),
        path("teams/<slug:team_id>/extension", teams.Extension.as_view(), name="extension"),
        path("eligibility", eligibility.CaseList.as_view(), name="eligibility"),
        path("rulings", eligibility.RulingList.as_view(), name="rulings"),
        path("rulings/<slug:ruling_id>", eligibility.RulingDetail.as_view(), name="ruling"),
        path("registrations.csv", csv_view(exports.registrations_csv), name="registrations_csv"),
        path("consents.csv", csv_view(exports.consents_csv), name="consents_csv"),
        path("teams.csv", csv_view(exports.teams_csv), name="teams_csv"),
        path("entries.csv", csv_view(exports.entries_csv), name="entries_csv"),
    ],
    event_admin=[
        path("eligibility/", queue, name="eligibility"),
        path(f"{ANSWER}/", correction, name="project_correction"),
    ],
)
