from django.urls import path

from evenhand.core.routes import Routes
from events.access import Permission
from events.web.api.base import csv_view
from voting import exports
from voting.admin import codes as codes_admin
from voting.admin import comments as comments_admin
from voting.admin import vote as vote_admin
from voting.api import ballots as ballots_api
from voting.api import comments as comments_api
from voting.api import review as review_api
from voting.api import vote as vote_api
from voting.views import admission, ballot, comments

COMMENTS = "projects/<slug:project_id>/comments"
COMMENT = f"{COMMENTS}/<slug:comment_id>"

# No ballot's address names a project: refused addresses go into the audit log.
routes = Routes(
    event_pages=[
        path("vote/", ballot.ballot, name="ballot"),
        path("vote/enter/", admission.admit, name="vote_admission"),
        path("vote/link/<token>/", admission.mailed_link, name="ballot_link"),
        path("vote/leave/", admission.leave, name="ballot_leave"),
        path(f"{COMMENTS}/", comments.comments, name="comments"),
        path(f"{COMMENT}/", comments.edit, name="comment"),
        path(f"{COMMENT}/report/", comments.report, name="comment_report"),
    ],
    event_api=[
        path("vote", vote_api.Vote.as_view(), name="vote"),
        path("vote/close", vote_api.VoteClosing.as_view(), name="vote_close"),
        path("vote/passes", ballots_api.BallotPasses.as_view(), name="ballot_passes"),
        path("vote/codes", review_api.CodeBatches.as_view(), name="vote_codes"),
        path("vote/codes/<int:batch>", review_api.CodeBatch.as_view(), name="vote_batch"),
        path("vote/review", review_api.BallotReview.as_view(), name="vote_review"),
        path("vote/verdicts", review_api.BallotVerdicts.as_view(), name="verdicts"),
        path("vote/verdicts/<slug:verdict_id>", review_api.BallotVerdict.as_view(), name="verdict"),
        path("my/ballot", ballots_api.OwnBallot.as_view(), name="ballot"),
        path("my/ballot/projects", ballots_api.BallotProjects.as_view(), name="ballot_projects"),
        path("tally.csv", csv_view(exports.vote_tally_csv, Permission.VIEW), name="tally_csv"),
        path("ballots.csv", csv_view(exports.ballots_csv), name="ballots_csv"),
        path(COMMENTS, comments_api.Comments.as_view(), name="comments"),
        path(COMMENT, comments_api.OwnComment.as_view(), name="comment"),
        path(f"{COMMENT}/report", comments_api.CommentReporting.as_view(), name="comment_report"),
        path("comments", comments_api.AllComments.as_view(), name="all_comments"),
        path("comments.csv", csv_view(exports.comments_csv), name="comments_csv"),
        path(
            "comments/<slug:comment_id>/moderation",
            comments_api.CommentModeration.as_view(),
            name="moderation",
        ),
    ],
    event_admin=[
        path("vote/settings/", vote_admin.set_up, name="vote_settings"),
        path("vote/review/", vote_admin.queue, name="vote_review"),
        path("vote/codes/", codes_admin.batches, name="vote_codes"),
        path("vote/codes/<int:batch>/", codes_admin.slips, name="vote_slips"),
        path("vote/codes/<int:batch>/cancel/", codes_admin.cancel, name="vote_cancel_codes"),
        path("comments/", comments_admin.moderation, name="vote_comments"),
    ],
)
