import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evenhand.core.errors import Invalid
from judging.floor.services.paper import enter_score_sheet
from judging.floor.services.tables import set_tables
from tests.factories import make_project
from tests.floor.phones import FLOOR
from tests.world import API, Api, body, refusal, signed_in

PAGE = "/admin/event/hack/tables/"


def places(world):
    rows = Api(world.organizer).get(f"{API}/tables").json()["results"]
    return [(row["project"], row["table"], row["zone"]) for row in rows if row["table"]]


def upload(world, text):
    file = SimpleUploadedFile("tables.csv", text.encode())
    return Api(world.organizer).upload("POST", f"{API}/tables/import", file=file)


def test_numbering_fills_the_gaps_and_moves_nobody(world):
    organizer = Api(world.organizer)
    assert refusal(organizer.put(FLOOR)) == (409, "no_tables")
    organizer.post(f"{API}/tables", {"tables": [{"project": "loaf", "table": "2", "zone": "A"}]})
    numbered = organizer.post(f"{API}/tables/numbering", {"zones": ["A", "B"]})
    assert numbered.json() == {"changed": 3}
    expected = [("kite", "1", "A"), ("loaf", "2", "A"), ("mend", "3", "A"), ("buoy", "4", "B")]
    assert places(world) == expected
    assert organizer.put(FLOOR).json()["at_tables"]


def test_tables_are_listed_in_walking_order(world):
    labels = {"kite": "Table 10", "loaf": "table9", "mend": "B 2", "buoy": "b-10"}
    set_tables(world.access(world.organizer), places={p: (t, "") for p, t in labels.items()})
    assert [table for _project, table, _zone in places(world)] == ["B 2", "b-10", "9", "10"]


def test_zones_come_in_the_order_of_their_tables(world):
    Api(world.organizer).post(f"{API}/tables/numbering", {"zones": ["Main hall", "Library"]})
    assert [table for _project, table, _zone in places(world)] == ["1", "2", "3", "4"]


def test_a_file_sets_tables_by_title_or_id_and_the_export_reads_back(world):
    text = "Expo plan;;\n\nProject Name;Table #;Room\n KITE ;Table 7;Hall\nloaf;8;Hall\nMend;;\n"
    assert upload(world, text).json() == {"changed": 2}
    assert upload(world, "title,table\nLoaf,9\n").json() == {"changed": 1}
    assert places(world) == [("kite", "7", "Hall"), ("loaf", "9", "Hall")]
    exported = body(Api(world.organizer).get(f"{API}/tables.csv"))
    assert upload(world, exported).json() == {"changed": 0}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("project,table\nMend,1\nKyte,2", 'Row 3: No project here goes by "Kyte".'),
        ("project,table\nMend,1\nKite,2", 'Give its id: "kite", "kite-again".'),
        ("project,table\nMend,1\nMend,2", "Row 3: An earlier row puts this project at another"),
        (f"project,table\nMend,1\nLoaf,{'9' * 61}", "at most 60 characters"),
        ("project,table,location\nMend,1,2", "More than one column could be “Table”."),
        ("Mend,1\nLoaf,2", "No row has the headings Project and Table."),
    ],
)
def test_a_bad_file_names_the_cause_and_sets_nothing(world, text, problem):
    make_project(world.land, "kite-again", content={"title": "Kite"})
    assert problem in upload(world, text).json()["detail"]
    assert places(world) == []


def test_saving_the_list_does_not_undo_a_colleagues_change(expo):
    set_tables(expo.boss, places={"kite": ("40", "")})
    rows = {"project": ["kite", "loaf"], "old_table": ["1", "2"], "table": ["1", "41"]}
    signed_in(expo.organizer).post(PAGE, {**rows, "zone": ["", ""], "old_zone": ["", ""]})
    assert places(expo)[-2:] == [("kite", "40", ""), ("loaf", "41", "")]


def test_cards_leave_out_the_team_under_blind_judging(expo):
    organizer = signed_in(expo.organizer)
    assert "Team kite" in body(organizer.get(f"{PAGE}cards/"))
    expo.change_event(blind_judging=True)
    cards = body(organizer.get(f"{PAGE}cards/"))
    assert ("Kite" in cards, "Team kite" in cards) == (True, False)


def test_a_spreadsheets_spelling_of_a_table_or_of_none_is_read(world):
    sheet = "Project,Table #,Zone\nkite,12.0,A\nloaf,\uff17,A\nmend,N/A,A\nbuoy,TBD,\n"
    assert upload(world, sheet).json() == {"changed": 2}
    assert places(world) == [("loaf", "7", "A"), ("kite", "12", "A")]


def test_projects_that_share_a_table_are_named_by_title(world):
    organizer = world.access(world.organizer)
    set_tables(organizer, places={"kite": ("3", ""), "loaf": ("3", ""), "mend": ("4", "")})
    assert "more than one project: 3 (Kite, Loaf)." in body(signed_in(world.organizer).get(PAGE))
    with pytest.raises(Invalid, match=r'any of "Kite", "Loaf"\. Give its title'):
        enter_score_sheet(organizer, round_id="main", judge="judge", rows=[{"project": "3"}])


def test_a_column_headed_hall_is_the_zone(world):
    upload(world, "Project,Table,Hall\nKite,1,North\n")
    assert places(world) == [("kite", "1", "North")]


def test_importing_with_no_file_chosen_says_so(expo):
    assert "Choose a file to import." in body(signed_in(expo.organizer).post(PAGE, {"file": ""}))


def test_a_team_learns_its_table_and_others_only_if_they_see_the_entries(world, client):
    Api(world.organizer).post(f"{API}/tables", {"tables": [{"project": "kite", "table": "A17"}]})
    pages = ["/events/hack/tables/", "/events/hack/projects/kite/", f"{API}/table-list"]
    assert ["A17" in body(client.get(page)) for page in pages] == [True] * 3
    Api(world.organizer).patch(API, {"entries_visibility": "judges"})
    assert ["A17" in body(signed_in(world.rival).get(page)) for page in pages] == [False] * 3
    assert "A17" in body(signed_in(world.participant).get("/events/hack/team/"))
