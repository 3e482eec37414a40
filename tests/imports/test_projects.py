import csv
import io
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from evenhand.imports.planning.matching import match_rows
from evenhand.imports.reading.prizes import split_prizes
from events.models import Event
from submissions.services.drafts import SeenState, save_draft
from tests.factories import UserFactory
from tests.imports.files import DEVPOST, PAGE, VISIBLE, load, outline, projects, said, tally
from tests.scoresheets.samples import workbook
from tests.world import Api, body

pytestmark = pytest.mark.django_db
BOATS = "Best for Boats, Docks, and Piers"


def test_a_devpost_export_becomes_a_draft_event_with_its_submitted_projects():
    report = load(DEVPOST)

    assert (report["counts"]["projects"], report["counts"]["people"]) == (3, 5)
    assert tally(report, "projects") == {"created": 3, "skipped": 2}
    assert Event.objects.get().visibility == "draft"
    assert [p.external_id for p in projects()] == ["devpost-11", "devpost-12", "devpost-15"]
    assert projects()[0].submitted_at == datetime(2026, 4, 5, 17, 20, tzinfo=UTC)
    assert outline()["projects"][0] == (
        {
            "title": "Ferry Bell",
            "description": "Rings\nearly.",
            "track": "Sea",
            "tags": ["go", "htmx"],
            "prizes": ["Best Sound", BOATS],
            "live_url": "https://bell.example",
            "repo_url": "https://github.com/reed/bell",
        },
        "submitted",
        "4",
        [
            ("Åsa Berg", "asa@example.org"),
            ("Bo Dahl", "bo@example.org"),
            ("Cy Ek", "cy@example.org"),
        ],
    )
    assert said(report, "different teams", "Moss Map")
    assert said(report, "Table 4 is claimed by 2")
    assert said(report, "No table", "Moss Map")
    assert said(report, "bo@example.org is on 2 teams")
    assert said(report, BOATS, "--prize")


def resaved(delimiter, encoding, **replace):
    rows = list(
        csv.reader(io.StringIO(DEVPOST.replace("04/05/2026", replace.get("day", "04/05/2026"))))
    )
    out, width = io.StringIO(), max(map(len, rows))
    csv.writer(out, delimiter=delimiter).writerows(row + [""] * (width - len(row)) for row in rows)
    return out.getvalue().encode(encoding)


@pytest.mark.parametrize(
    "data",
    [
        resaved(";", "cp1252", day="05.04.2026"),
        resaved(",", "utf-8-sig", day="4/5/26"),
        resaved("\t", "utf-16", day="2026-04-05"),
        b"Exported on Sunday\n\n" + DEVPOST.encode(),
        workbook(Projects=list(csv.reader(io.StringIO(DEVPOST)))),
    ],
    ids=["european", "excel", "unicode text", "title", "workbook"],
)
def test_it_is_the_same_however_a_spreadsheet_saved_it(data):
    load(DEVPOST)
    load(data, event="again")
    assert outline("again") == outline()
    assert projects("again")[0].submitted_at == projects()[0].submitted_at


def test_a_dry_run_says_the_same_and_writes_nothing():
    dry = load(DEVPOST, "--dry-run")
    assert load(DEVPOST, "--dry-run", event=None)["tallies"] == dry["tallies"]
    assert not Event.objects.exists()
    assert {**dry, "dry_run": False} == load(DEVPOST)


def test_a_second_export_updates_by_the_submissions_number():
    load(DEVPOST)
    assert tally(load(DEVPOST), "projects") == {"unchanged": 3, "skipped": 2}
    later = (
        DEVPOST.replace("Ferry Bell", "Ferry Gong")
        .replace("11-ferry-bell", "11-ferry-gong")
        .replace(",Cy,Ek,cy@example.org", ",Jo,Kim,jo@example.org")
        .replace("Maps moss.,,Best Sound", "Maps moss.,,")
        .replace(f"15-moss-map-x,{VISIBLE}", "15-moss-map-x,Submitted (Hidden)")
    )

    report = load(later)

    bell, moss, hidden = projects()
    assert tally(report, "projects") == {"changed": 3, "skipped": 2}
    assert [version.title for version in bell.versions.all()] == ["Ferry Bell", "Ferry Gong"]
    assert (str(bell), bell.search_text.split()[1]) == ("Ferry Gong", "gong")
    assert [m.person.name for m in bell.team.memberships.all()] == ["Åsa Berg", "Bo Dahl", "Jo Kim"]
    assert (moss.prizes.count(), "prizes" in moss.latest.details) == (0, False)
    assert (hidden.status, hidden.rulings.get().kind) == ("withdrawn", "withdraw")


def test_an_export_by_prize_with_older_headings_has_each_project_once():
    rows = [f'Urn,{PAGE}/7-urn,Holds,"{prize}"' for prize in ("Tea, Milk", "Best Pot")]
    report = load(
        "\n".join(["Submission Title,Submission Url,Plain Description,Opt-In Prize", *rows])
    )
    [(content, *_rest)] = outline()["projects"]
    assert (content["description"], content["prizes"]) == ("Holds", ["Best Pot", "Tea, Milk"])
    assert said(report, "names nobody")


@pytest.mark.parametrize(
    ("cells", "known", "prizes", "is_told"),
    [
        (["Best A, Best B"], [], ["Best A", "Best B"], False),
        (["Health, Energy"], [], ["Health", "Energy"], False),
        (["Best A, Health", "Health"], [], ["Best A", "Health"], False),
        (["Best A, Health"], [], ["Best A, Health"], True),
        (["Best A, Health"], ["health"], ["Best A", "health"], False),
        (
            ["Fast, Cheap,and Good, Best B"],
            ["Fast, Cheap, and Good"],
            ["Fast, Cheap, and Good", "Best B"],
            False,
        ),
    ],
)
def test_commas_part_prizes_and_a_guess_is_told(cells, known, prizes, is_told):
    warnings = []
    assert split_prizes(cells, known, warnings)[cells[0]] == prizes
    assert bool(warnings) == is_told


def test_a_title_that_looks_like_a_formula_leaves_as_text():
    assert said(load("Project,Description\n=1+1,Adds\n"), "formula")
    export = body(Api(UserFactory(is_superuser=True)).get("/api/v1/events/reed/entries.csv"))
    assert (str(projects()[0]), ",'=1+1," in export) == ("=1+1", True)


def test_unknown_headings_stop_until_the_columns_are_named():
    sheet = "Titel;Tisch;Worum geht es\nUrne;4;Hält\nLampe;5;Glüht\n"
    with pytest.raises(CommandError, match="--kind"):
        load(sheet)
    with pytest.raises(CommandError, match="--title '#1'"):
        load(sheet, "--kind=projects")
    load(sheet, "--title=Titel", "--column=table=Tisch", "--column=summary=3")
    assert [(c["title"], c["summary"], table) for c, _s, table, _m in outline()["projects"]] == [
        ("Urne", "Hält", "4"),
        ("Lampe", "Glüht", "5"),
    ]


def test_a_faulty_row_stops_the_whole_file_unless_it_may_be_left_out():
    sheet = "Project,Team,Members\nUrn,Pots,a@example.org\n,Lamps,\nWick,Wax,not@an address\n"
    with pytest.raises(CommandError, match=r"(?s)Row 3: the title is missing.*Row 4.*not an email"):
        load(sheet)
    assert not Event.objects.exists()
    assert len(load(sheet, "--dry-run")["questions"]) == 2
    assert load(sheet, "--skip-invalid")["counts"]["projects"] == 2


def test_without_ids_a_shared_title_is_told_apart_by_its_team_or_asked_about():
    load("Project,Team,Tagline\nUrn,Pots,Old\nUrn,Vases,Old\n")
    load("Project,Team,Tagline\nUrn,Vases,New\nUrn,Jars,Third\n")
    assert [(str(p.team), p.latest.summary) for p in projects()] == [
        ("Pots", "Old"),
        ("Vases", "New"),
        ("Jars", "Third"),
    ]
    assert said(load("Project,Tagline\nUrn,Whose?\n", "--dry-run"), "more than one")


@pytest.mark.parametrize(
    "sheet",
    [
        "Team,Name,Email\nPots,Al Ng,al@example.org\n,Bea Oz,bea@example.org\n",
        'Team name,Members\nPots,"Al Ng <al@example.org>; Bea Oz <Bea@example.org>"\n',
        "Team,Member 1 name,Member 1 email,Member 2 name,Member 2 email\n"
        "pots,Al Ng,al@example.org,Bea Oz,bea@example.org\n",
    ],
    ids=["a row each", "one cell", "columns"],
)
def test_a_list_of_teams_fills_the_teams_that_projects_name(sheet):
    load("Project,Team\nUrn,Pots\n")
    load(sheet)
    assert outline()["projects"][0][3] == [
        ("Al Ng", "al@example.org"),
        ("Bea Oz", "bea@example.org"),
    ]
    assert tally(load(sheet), "participants") == {"unchanged": 2}


def test_a_file_neither_speaks_for_a_team_that_works_here_nor_joins_it(world):
    world.open_submissions()
    save_draft(world.access(world.participant), values={"description": "Ours"}, seen=SeenState())
    world.kite.team.memberships.update(imported=True)
    before = world.kite.latest.content

    report = load("ID,Project,Table,Members\nkite,Theirs,7,spy@example.org\n", event="hack")

    kite = world.event.projects.get(external_id="kite")
    assert (kite.latest.content, kite.table.label) == (before, "7")
    assert list(kite.team.members.all()) == [world.participant]
    assert said(report, "stays as it is")


def test_a_team_with_two_projects_gets_the_members_of_both_rows_once():
    load("Project,Team\nUrn,Pots\nJar,Pots\n")
    load("Project,Members\nUrn,a@example.org\nJar,a@example.org; b@example.org\n")
    assert [[email for _name, email in members] for *_rest, members in outline()["projects"]] == [
        ["a@example.org", "b@example.org"]
    ] * 2


def test_an_empty_cell_in_a_sheet_leaves_what_is_there():
    load(DEVPOST)
    before = outline()
    load("Project,Description,Track,Table,Prizes,Tagline\nFerry Bell,,,,,\n")
    assert outline() == before


def test_an_archive_is_restored_as_a_new_event():
    archive = (Path(__file__).parents[1] / "archives" / "format-1.zip").read_bytes()
    dry = load(archive, "--dry-run")
    assert not Event.objects.exists()
    assert load(archive)["counts"] == dry["counts"]
    assert len(projects()) == dry["counts"]["projects"] > 0


keys = st.lists(st.tuples(*[st.sampled_from(["", "a", "b", "c"])] * 3), max_size=6)


@given(keys, keys)
def test_rows_and_stored_things_pair_one_to_one_in_any_order(rows, stored):
    found, doubtful = match_rows(enumerate(rows), enumerate(stored))
    assert len(set(found.values())) == len(found)
    assert doubtful.isdisjoint(found)
    assert all(
        any(a and a == b for a, b in zip(rows[r], stored[s], strict=True)) for r, s in found.items()
    )
    assert match_rows(reversed(list(enumerate(rows))), reversed(list(enumerate(stored)))) == (
        found,
        doubtful,
    )


def test_a_status_that_puts_a_project_out_withdraws_it():
    load("Title,Status\nUrn,Accepted\nWick,Rejected\nOar,FALSE\n")
    assert [project.status for project in projects()] == ["submitted", "withdrawn", "withdrawn"]


def test_a_table_is_its_bare_number_but_a_thousand_is_not_one():
    load("Title;Table\nUrn;Table 07\nWick;2,0\nOar;1.000\nPot;TBD\n")
    assert [table for _c, _s, table, _m in outline()["projects"]] == ["7", "2", "1.000", None]


@pytest.mark.parametrize(
    ("cells", "prizes"),
    [
        (["Move Fast, Mend Things", "Best A, Move Fast, Mend Things"], ["Move Fast, Mend Things"]),
        (["Food, Water Challenge"] * 2, ["Food, Water Challenge"]),
        (["Best A, Best B"] * 2, ["Best A", "Best B"]),
        (["Food, Water", "Food, Water", "Food"], ["Food", "Water"]),
    ],
)
def test_names_that_only_occur_together_are_one_prize(cells, prizes):
    assert split_prizes(cells, [], [])[cells[0]] == prizes


@pytest.mark.parametrize(
    "sheet",
    [
        "PosterTitle,Presenter first name,Presenter last name,Presenter email,Judge 1,Judge 2\n"
        "Urn,Al,Ng,al@example.org,Ines,Omar\n",
        "name_of_talk,first,surname,email,reviewer1\nUrn,Al,Ng,al@example.org,Ines\n",
        "Title of the project,Student,Student e-mail\nUrn,Al Ng,al@example.org\n",
    ],
)
def test_presenters_beside_their_titles_are_members_and_never_judges(sheet):
    load(sheet)
    [(content, _status, _table, members)] = outline()["projects"]
    assert (content["title"], members, outline()["judges"]) == (
        "Urn",
        [("Al Ng", "al@example.org")],
        [],
    )


@pytest.mark.parametrize("heading", ["Link to your Git Hub Repo", "Where is your source code?"])
def test_links_under_a_question_are_repositories_but_usernames_are_not(heading):
    load(f"Title,Your repo username,{heading}\nUrn,alng,https://code.example/urn\n")
    assert projects()[0].latest.content["repo_url"] == "https://code.example/urn"


@pytest.mark.parametrize(
    ("tracks", "expected"),
    [(["Sea", "", "", "Land", ""], "SSSLL"), (["Sea", "", "Sea", "Land", ""], "SGSLG")],
)
def test_a_track_that_was_a_merged_cell_holds_for_the_rows_below(tracks, expected):
    load("Track,Title\n" + "".join(f"{track},P{n}\n" for n, track in enumerate(tracks)))
    assert "".join(project.track.name[0] for project in projects()) == expected


def test_devposts_projects_get_a_summary_and_their_spare_tags_one_note():
    about = "Inspiration\nWe wanted a bell for the ferry. It rings."
    tags = ", ".join(f"tag{n}" for n in range(12))
    rows = "".join(f'P{n},{PAGE}/{n}-p,"{about}","{tags}"\n' for n in range(1, 9))
    report = load(f"Project Title,Submission Url,About The Project,Built With\n{rows}")
    assert projects()[0].latest.summary == "We wanted a bell for the ferry."
    assert sum("tags" in warning for warning in report["warnings"]) == 1
