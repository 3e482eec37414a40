from django.urls import include, path

from evenhand.core.routes import Routes
from events.web.api.base import csv_view
from judging.floor.api import phone as phone_api
from judging.floor.api import setup as setup_api
from judging.floor.api import stage as stage_api
from judging.floor.api import supervision as supervision_api
from judging.floor.api import walk_ins as walk_ins_api
from judging.floor.selectors import tables_csv
from judging.floor.views import paper, phone, setup, stage, supervision, table_list, walk_ins

ROUND = "rounds/<slug:round_id>"

round_api = [
    path("walk", phone_api.FloorWalk.as_view(), name="floor_walk"),
    path("entries/<slug:project_id>", phone_api.FloorEntry.as_view(), name="floor_entry"),
    path("judges", supervision_api.FloorJudges.as_view(), name="floor_judges"),
    path(
        "absences/<slug:project_id>", supervision_api.FloorAbsence.as_view(), name="floor_absence"
    ),
    path("taps", supervision_api.FloorTaps.as_view(), name="floor_taps"),
    path("taps/<int:tap_id>", supervision_api.PaperRow.as_view(), name="floor_paper_row"),
    path("held", supervision_api.HeldTaps.as_view(), name="floor_held"),
    path("sheets", supervision_api.ScoreSheets.as_view(), name="floor_sheets"),
]
round_admin = [
    path("", supervision.floor, name="floor"),
    path("stage/", stage.stage, name="stage"),
    path("walk-ins/", walk_ins.screen, name="walk_ins"),
    path("walk-ins/<slug:judge_id>/remove/", walk_ins.remove, name="remove_guest"),
    path("marks/", supervision.taps, name="floor_taps"),
    path("sheets/", paper.sheets, name="floor_sheets"),
    path("type-in/", paper.typing, name="floor_typing"),
]

routes = Routes(
    pages=[
        path("floor/", phone.page, name="floor"),
        path("floor/worker.js", phone.worker, name="floor_worker"),
        path("floor/<slug:version>/<file>", phone.asset, name="floor_asset"),
    ],
    event_pages=[
        path("floor/<slug:round_id>/", phone.for_account, name="floor_phone"),
        path("tables/", table_list.table_list, name="table_list"),
        path("walk-in/<str:token>/", walk_ins.walk_in, name="walk_in"),
    ],
    event_api=[
        path("my/floor", phone_api.OwnFloor.as_view(), name="own_floor"),
        path("tables", setup_api.Tables.as_view(), name="tables"),
        path("table-list", setup_api.TableList.as_view(), name="table_list"),
        path("walk-ins", walk_ins_api.WalkIns.as_view(), name="walk_in"),
        path(f"{ROUND}/walk-in", walk_ins_api.WalkInCode.as_view(), name="walk_in_code"),
        path(f"{ROUND}/guests", walk_ins_api.Guests.as_view(), name="walk_ins"),
        path(f"{ROUND}/guests/<slug:judge_id>", walk_ins_api.Guest.as_view(), name="remove_guest"),
        path(f"{ROUND}/stage", stage_api.RoundStage.as_view(), name="stage"),
        path("tables.csv", csv_view(tables_csv), name="tables_csv"),
        path("tables/numbering", setup_api.TableNumbering.as_view(), name="table_numbering"),
        path("tables/import", setup_api.TableImport.as_view(), name="table_import"),
        path("badges", setup_api.Badges.as_view(), name="badges"),
        path("badges/<slug:judge_id>", setup_api.OneBadge.as_view(), name="badge"),
        path(f"{ROUND}/floor", supervision_api.RoundFloor.as_view(), name="floor"),
        path(f"{ROUND}/floor/", include(round_api)),
    ],
    event_admin=[
        path("tables/", setup.tables, name="tables"),
        path("tables/cards/", setup.table_cards, name="table_cards"),
        path("badges/", setup.badges, name="badges"),
        path("badges/print/", setup.printed_badges, name="printed_badges"),
        path(f"{ROUND}/floor/", include(round_admin)),
    ],
)
