from django.urls import path

from evenhand.core.routes import Routes
from evenhand.results import views
from evenhand.results.admin import board, ceremony, preview, rounds
from evenhand.results.admin import vote as vote_admin
from evenhand.results.api import outcome, publishing, results, ties, vote
from evenhand.results.funding import admin as funding_admin
from evenhand.results.funding import api as funding
from events.web.api.base import csv_view

RUN = "rounds/<slug:round_id>/runs/<int:number>"
PRIZE = "prizes/<slug:prize_id>"
TIE = f"{RUN}/awards/<slug:prize_id>"

routes = Routes(
    event_pages=[
        path("scorecard/", views.scorecard, name="scorecard"),
        path("results/", views.results, name="results"),
        path("vote/results/", views.vote_results, name="vote_results"),
    ],
    event_api=[
        path("outcome", outcome.Outcome.as_view(), name="outcome"),
        path("outcome/order", outcome.PrizeOrder.as_view(), name="prize_order"),
        path("outcome/rankings", outcome.Rankings.as_view(), name="rankings"),
        path("outcome/close-calls", outcome.CloseCalls.as_view(), name="close_calls"),
        path("budgets", funding.Budgets.as_view(), name="add_budget"),
        path(f"{PRIZE}/budget", funding.PrizeBudget.as_view(), name="budget"),
        path(f"{PRIZE}/funding", funding.PrizeFunding.as_view(), name="funding"),
        path(f"{PRIZE}/lottery", funding.PrizeLottery.as_view(), name="lottery"),
        path(f"{PRIZE}/lottery/draw", funding.LotteryDraw.as_view(), name="lottery_draw"),
        path(f"{PRIZE}/decision", outcome.PrizeDecision.as_view(), name="decision"),
        path("disclosures", outcome.DisclosureList.as_view(), name="disclosures"),
        path("disclosures/<slug:team_id>", outcome.DisclosureDetail.as_view(), name="disclosure"),
        path(f"{RUN}/awards", ties.Proposals.as_view(), name="proposals"),
        path(TIE, ties.TieDecision.as_view(), name="tie"),
        path(f"{TIE}/tie-break", ties.TieBreak.as_view(), name="tie_break"),
        path(
            f"{TIE}/tie-break/decision", ties.TieBreakDecision.as_view(), name="tie_break_decision"
        ),
        path("publish", publishing.EventPublishing.as_view(), name="publish_event"),
        path(f"{RUN}/publish", publishing.Publishing.as_view(), name="publish"),
        path("rounds/<slug:round_id>/reopen", publishing.Reopening.as_view(), name="reopen"),
        path("tally", vote.VoteTally.as_view(), name="tally"),
        path("vote/sharing", vote.VoteSharing.as_view(), name="vote_sharing"),
        path("vote/publish", vote.VotePublishing.as_view(), name="vote_publish"),
        path("results", results.Results.as_view(), name="results"),
        path("results.csv", results.ResultsCsv.as_view(), name="results_csv"),
        path("awards", results.Awards.as_view(), name="awards"),
        path("awards.csv", csv_view(results.awards_csv), name="awards_csv"),
        path("my/scorecards", results.Scorecards.as_view(), name="scorecards"),
    ],
    event_admin=[
        path("awards/", board.awards, name="awards"),
        path("budgets/add/", funding_admin.terms, name="add_budget"),
        path(f"{PRIZE}/budget/", funding_admin.terms, name="budget"),
        path(f"{PRIZE}/funding/", funding_admin.funding, name="funding"),
        path(f"{PRIZE}/lottery/", funding_admin.lottery, name="lottery"),
        path("awards/preview/", preview.as_visitor, name="results_preview"),
        path("awards/preview/team/", preview.as_team, name="scorecard_preview"),
        path("awards/ceremony/", ceremony.slides, name="ceremony"),
        path("awards/ceremony/script/", ceremony.script, name="ceremony_script"),
        path(f"{RUN}/publish/", rounds.publish, name="publish"),
        path("rounds/<slug:round_id>/reopen/", rounds.reopen, name="reopen"),
        path("vote/", vote_admin.tally, name="vote"),
    ],
)
