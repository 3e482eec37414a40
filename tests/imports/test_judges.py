import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from events.models import Person
from tests.imports.files import load
from tests.world import API, Api


def upload(world, data):
    file = SimpleUploadedFile("judges.csv", data)
    return Api(world.organizer).upload("POST", f"{API}/judges/import", file=file)


def judges(world):
    return {
        person.email: (person.name, sorted(t.name for t in person.tracks.all()), person.capacity)
        for person in world.event.people.filter(email__endswith="@example.org")
    }


@pytest.mark.parametrize(
    "data",
    [
        "Email,Name,Tracks,Capacity\nzoe@example.org,Zoë,Sea,12\nal@example.org,,,\n".encode(),
        (
            "Our judges;;;\r\n\r\nCAPACITY;E-mail;full name;Track\r\n"
            '12,0;Zoe@Example.org ;Zoë;sea\r\n;al@example.org;;"Land; SEA"\r\n;;;\r\n'
        ).encode("utf-8-sig"),
        (
            "email\tname\ttracks\tcapacity\n"
            'zoe@example.org\tZoë\tSea\t12\nal@example.org\t\t"Land, Sea"\n'
        ).encode("utf-16"),
    ],
    ids=["plain", "european", "unicode text"],
)
def test_a_list_of_judges_reads_the_same_however_it_was_saved(world, data):
    assert upload(world, data).json() == {"added": 2, "updated": 0, "ignored_columns": []}
    assert upload(world, data).json()["updated"] == 2
    assert judges(world) == {
        "zoe@example.org": ("Zoë", ["Sea"], 12),
        "al@example.org": ("", ["Land", "Sea"], None),
    }


def test_a_bad_list_gets_every_problem_by_row_and_adds_nobody(world):
    rows = ["ok@example.org,,", "nonsense,,", "a@example.org,Air,", "b@example.org,,2.5"]
    rows += ["ok@example.org,,", f"{world.rival.email},,"]
    problems = upload(world, "\n".join(["Email,Tracks,Capacity", *rows]).encode()).json()[
        "problems"
    ]
    assert [problem.partition(":")[0] for problem in problems] == [f"Row {n}" for n in range(3, 8)]
    assert (judges(world), world.actions()) == ({}, [])
    assert "No heading says Email" in upload(world, b"zoe@example.org,Zoe\n").json()["detail"]


def test_headings_are_read_loosely_and_the_rest_are_named(world):
    data = "First name,Last name,Work e-mail,Assigned track(s),Max. projects,Phone\n"
    data += "黄祷,晋铂,h@example.org,Sea,4,1"
    assert upload(world, data.encode()).json()["ignored_columns"] == ["Phone"]
    assert judges(world) == {"h@example.org": ("黄祷 晋铂", ["Sea"], 4)}


def test_a_list_of_attendees_makes_no_judges_unless_that_is_said(db):
    sheet = "Name,Email,T-shirt size\nZoë,zoe@example.org,M\n"
    with pytest.raises(CommandError, match='With "T-shirt size", this may be a list of attendees'):
        load(sheet)
    assert not Person.objects.exists()
    assert load(sheet, "--kind=judges")["counts"]["judges"] == 1


@pytest.mark.parametrize(
    ("sheet", "missing"),
    [
        ("judge,loser\nInes,Urn\n", "Winner"),
        (
            "Submission Url,Highest Step Completed,Email\nhttps://a.example,Submit,a@b.org\n",
            "Title",
        ),
    ],
)
def test_another_kind_of_file_that_lacks_a_column_is_no_list_of_judges(db, sheet, missing):
    with pytest.raises(CommandError, match=f"No column is known to hold “{missing}”"):
        load(sheet)


def test_judges_of_every_track_cover_those_that_a_later_file_creates(db):
    load("Name,Email\nZoë,zoe@example.org\n", "--kind=judges")
    load("Title,Track\nKite,Air\nBuoy,Sea\n")
    assert {track.name for track in Person.objects.get(role="judge").tracks.all()} >= {"Air", "Sea"}


@pytest.mark.parametrize(
    "sheet", ["Reviewer,ReviewerFirst,ReviewerLast\n7,Al,Ng\n", "Judge #,Judge,Room\n7,Al Ng,B\n"]
)
def test_a_judges_number_is_not_their_name(db, sheet):
    load(sheet)
    assert Person.objects.get().name == "Al Ng"


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,Email,Judge 1,Judge 2\nAl,al@example.org,Ines,Omar\n",
        "Name,Title,Company\nAl,CTO,Acme\n",
    ],
)
def test_a_list_of_people_who_may_not_be_what_they_seem_is_asked_about(db, sheet):
    with pytest.raises(CommandError, match="--kind judges"):
        load(sheet)
