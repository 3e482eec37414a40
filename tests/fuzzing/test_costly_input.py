"""Small requests that would cost far more than their size, and are refused or cut down first."""

import io
import sys
import unicodedata
from functools import partial
from itertools import product

import pytest
import xlsxwriter
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from evenhand.core import subprocesses
from evenhand.core.errors import BadFile, TooLarge
from evenhand.core.subprocesses import run_in_subprocess
from evenhand.core.tabular.reader import read_table
from evenhand.core.text import MAX_ACCENTS, fold, unpiled
from judging.floor.api.serializers import TapSerializer
from judging.floor.services.supervision import set_on_floor
from judging.floor.services.tables import number_tables
from judging.scoresheets import api as sheets_api
from judging.scoresheets.packing import open_list
from submissions.fields import MAX_LINK_LENGTH, LinkField
from tests.archives.zips import packed
from tests.world import API, ROUND, Api, refusal, signed_in

PILE = "a" + "\u0301" * 100 + "\u0316" * 100
DRAFT, RANKINGS = f"{API}/my/draft", "/api/v1/sheet-rankings"
REVIEWS = "judge,project,score\n" + "".join(f"j{n % 4},p{n % 5},{n % 3 + 1}\n" for n in range(20))


def workbook(cells):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for (row, column), text in cells.items():
            sheet.write(row, column, text)
    return file.getvalue()


def zipped(text):
    return packed({"Form.csv": text})


def upload(world, path, data):
    return Api(world.organizer).upload("POST", path, file=SimpleUploadedFile("sheet", data))


def test_a_pile_of_any_accent_is_cut_short():
    characters = map(chr, range(sys.maxunicode + 1))
    accents = [c for c in characters if unicodedata.combining(unicodedata.normalize("NFKD", c)[0])]
    assert {unpiled(f"a{accent * 200}b") for accent in accents} == {
        f"a{accent * MAX_ACCENTS}b" for accent in accents
    }


@pytest.mark.parametrize(
    "text", ["─" * 300, "👍🏽" * 300, "Việt ཀྵྐྵྨ " * 300, "=\u0338" * 300], ids=len
)
def test_symbols_and_real_accents_stay(text):
    assert unpiled(text) == text


def test_a_file_loses_only_the_top_of_a_pile():
    [row] = read_table(f"{PILE} b,c".encode())
    assert (len(row.cells[0]), fold(row.cells[0])) == (MAX_ACCENTS + 2, "a b")


def test_a_pile_of_accents_is_refused_before_any_field_reads_it(world):
    world.open_submissions()
    answer = Api(world.participant).patch(DRAFT, {"revision": 0, "tags": [PILE]})
    assert refusal(answer) == (400, "bad_request")
    page = signed_in(None).post("/accounts/login/", {"next": f"//{PILE}"})
    assert (page.status_code, "more than 64 accents" in page.text) == (400, True)


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [("tags", ["\ufdfa" * 6000], "up to 10 tags"), ("live_url", "\ufdfa" * 6000, "at most")],
    ids=["tags", "link"],
)
def test_a_long_value_is_refused_without_being_normalised(world, monkeypatch, field, value, said):
    world.open_submissions()
    api, lengths, normalize = Api(world.participant), [0], unicodedata.normalize
    revision = api.get(DRAFT).json()["revision"]
    monkeypatch.setattr(
        unicodedata, "normalize", lambda *given: lengths.append(len(given[1])) or normalize(*given)
    )
    answer = api.patch(DRAFT, {"revision": revision, field: value})
    assert said in " ".join(answer.json()["errors"][field])
    assert max(lengths) < 1000


@pytest.mark.parametrize("tail", ["?page=2", " and more"])
def test_a_link_just_past_the_limit_is_refused_and_not_cut_short(tail):
    with pytest.raises(ValidationError, match="at most 500"):
        LinkField().clean("https://example.org/".ljust(MAX_LINK_LENGTH, "a") + tail)


def test_too_long_a_list_is_refused_without_a_look_at_its_items(world, monkeypatch):
    monkeypatch.setattr(TapSerializer, "run_validation", lambda *item: 1 / 0)
    number_tables(organizer := world.access(world.organizer))
    set_on_floor(organizer, round_id="main", on=True)
    answer = Api(world.judge).post(f"{ROUND}/floor/walk", {"taps": [{}] * 101})
    assert answer.json()["errors"] == {"taps": ["Ensure this field has no more than 100 elements."]}


def test_a_body_of_very_many_values_is_refused_and_many_errors_are_abridged(world):
    world.open_submissions()
    api = Api(world.participant)
    many, more = ({"revision": 0} | dict.fromkeys(map(str, range(n)), 1) for n in (900, 10_000))
    assert len(api.patch(DRAFT, many).json()["errors"]) == 500
    assert refusal(api.patch(DRAFT, more)) == (413, "too_large")


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({(0, 0): "Name", (1_048_575, 51): "stray"}, "a filled cell far below"),
        (
            dict.fromkeys(product(range(170), range(10)), "a" * 32_000),
            "text is over the limit of 50 MB",
        ),
        pytest.param(
            dict.fromkeys(product(range(2700), range(10)), "a" * 32_000),
            "more than 1500 MB",
            marks=pytest.mark.slow,
        ),
    ],
    ids=["stray cell", "repeated text", "more of it"],
)
def test_a_small_workbook_of_a_vast_table_is_refused(world, cells, said):
    answer = upload(world, f"{API}/imports", workbook(cells))
    assert (refusal(answer), said in answer.json()["detail"]) == ((400, "bad_file"), True)


def test_a_list_is_not_unpacked_in_the_request_if_it_is_vast():
    with pytest.raises(BadFile, match="more than 500,000 cells"):
        open_list(zipped(("a" + "," * 999 + "\n") * 501))


def test_a_zipped_list_is_imported_as_google_forms_downloads_it(world):
    answer = upload(world, f"{API}/imports", zipped("Title,Team\nRaft,Otters\n")).json()
    assert (answer["state"], answer["report"]["counts"]["projects"]) == ("previewed", 1)


def test_a_subprocess_ranks_a_sheet_as_the_request_would(world, monkeypatch):
    inline = upload(world, RANKINGS, REVIEWS.encode()).json()
    monkeypatch.setattr(sheets_api, "MAX_INLINE_CELLS", 0)
    monkeypatch.setattr("judging.scoresheets.uploads.read_sheet", lambda *here: 1 / 0)
    assert upload(world, RANKINGS, REVIEWS.encode()).json() == inline
    assert len(inline["titles"]) == 5


def test_a_subprocess_is_held_to_its_memory_and_its_time(monkeypatch):
    assert run_in_subprocess(partial(len, "four"), megabytes=500) == 4
    with pytest.raises(TooLarge, match="more than 500 MB"):
        run_in_subprocess(partial(bytearray, 600 * 2**20), megabytes=500)
    monkeypatch.setattr(subprocesses, "MAX_SECONDS", 0)
    with pytest.raises(TooLarge, match="or 0 seconds"):
        run_in_subprocess(int, megabytes=500)
