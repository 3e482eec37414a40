import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.errors import BadFile
from evenhand.core.tabular import reader
from evenhand.core.tabular.reader import listed, quoted, read_table
from tests.scoresheets.samples import workbook

ROWS = [["judge", "project", "score"], ["Inès", "Buoy, the", "4"], ["Omar", "Anchor", "2.5"]]
TEXT = 'judge,project,score\nInès,"Buoy, the",4\nOmar,Anchor,2.5\n'


def cells(data, **options):
    return [row.cells for row in read_table(data, **options)]


def problem(data, **options):
    with pytest.raises(BadFile) as refusal:
        read_table(data, **options)
    return "\n".join(refusal.value.problems)


SAVED = {
    "plain": TEXT.encode(),
    "windows": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": TEXT.replace("\n", "\r").encode(),
    "unicode text": "judge\tproject\tscore\nInès\tBuoy, the\t4\nOmar\tAnchor\t2.5".encode("utf-16"),
    "semicolons": "judge;project;score\nInès;Buoy, the;4\nOmar;Anchor;2.5\n;;\n".encode(),
    "spaces": 'judge, project, score\nInès , "Buoy, the", 4\n  \nOmar, Anchor, 2.5\n'.encode(),
    "separate accents": TEXT.replace("è", "e\u0300").encode(),
    "pasted": TEXT.replace("Omar", "\x1b[31mOmar\x1b[0m\u200b\0").encode(),
    "workbook": workbook(Scores=[ROWS[0], ["Inès", "Buoy, the", 4], ["Omar", "Anchor", 2.5]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert cells(SAVED[way]) == ROWS


@pytest.mark.parametrize(
    "data",
    [b'\na,b\n\n"x\ny",1\nz,2\n', workbook(S=[[], ["a", "b"], [], ["x\ny", 1], ["z", 2]])],
    ids=["csv", "xlsx"],
)
def test_rows_are_numbered_as_a_spreadsheet_shows_them(data):
    assert [row.number for row in read_table(data)] == [2, 4, 5]


def test_a_quote_that_is_never_closed_is_named_and_does_not_swallow_the_rest():
    assert problem(b'a,b\n1,2\n3,"x\n4,5\n6,7\n').startswith("Line 3 cannot be read")


def test_a_workbook_with_several_filled_sheets_needs_one_chosen():
    book = workbook(Old=[["a", 2]], Blank=[], Scores=[["a", 1]])

    assert problem(book).splitlines() == [
        'The workbook has the sheets "Old", "Scores". Which is it?',
        '"Old": --sheet Old',
        '"Scores": --sheet Scores',
    ]
    assert cells(book, sheet="scores") == [["a", "1"]]
    assert cells(workbook(Notes=[["hello"]], Scores=[["a", 0.1 + 0.2]])) == [["a", "0.3"]]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", "The file is empty."),
        (b" \n,,\n", "The file is empty."),
        (workbook(Blank=[]), "The file is empty."),
        (SAVED["workbook"][:200], "The workbook cannot be opened"),
        (bytes(range(256)) * 20, "The file is neither text nor a workbook"),
    ],
    ids=["nothing", "separators", "blank workbook", "cut short", "binary"],
)
def test_what_is_not_a_table_is_refused_plainly(data, expected):
    assert problem(data).startswith(expected)


@pytest.mark.parametrize(
    ("limit", "value", "way"),
    [
        ("MAX_BYTES", 20, "plain"),
        ("MAX_ROWS", 2, "plain"),
        ("MAX_CELLS", 8, "plain"),
        ("MAX_CELLS", 8, "workbook"),
        ("MAX_UNPACKED_BYTES", 500, "workbook"),
    ],
)
def test_each_limit_is_enforced(monkeypatch, limit, value, way):
    monkeypatch.setattr(reader, limit, value)

    assert "the limit of" in problem(SAVED[way])


def test_text_in_a_message_is_short_and_cannot_steer_a_terminal():
    assert quoted("a\x1b[2J\n") == '"a\\u001b[2J\\n"'
    assert quoted("é" * 100, limit=4) == '"ééé…"'
    assert listed("abcd", limit=2) == '"a", "b" and 2 more'


texts = st.text("abc 12,;'\"\n", max_size=8).map(lambda text: text.lstrip("' \n").strip())


@given(
    st.lists(st.tuples(texts, texts, st.integers(0, 99).map(str)).map(list), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_is_read_back(body, delimiter, quoting):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerows([ROWS[0], *body])

    assert cells(buffer.getvalue().encode()) == [ROWS[0], *body]


@given(st.integers(0, len(SAVED["workbook"]) - 1), st.integers(0, 255))
def test_a_damaged_workbook_is_refused_or_read_as_text(place, byte):
    damaged = bytearray(SAVED["workbook"])
    damaged[place] = byte
    try:
        said = [cell for row in cells(bytes(damaged)) for cell in row]
    except BadFile as refusal:
        said = refusal.problems
    assert said
    assert not reader.UNSTORABLE.search("".join(said))


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["黄祷晋铂黄祷晋铂黄祷", "Li Wei"], "utf-8"),
        (["Renée", "Café à côté", "Forêt"], "cp1252"),
        (["Łukasz Żółć", "Małgorzata Wiśniewska"], "cp1250"),
    ],
)
def test_a_short_list_of_names_keeps_its_letters(names, encoding):
    text = "".join(f"judge@example.org,{name}\n" for name in ["Name", *names])
    assert [row.cells[1] for row in read_table(text.encode(encoding))[1:]] == names


def test_a_guessed_encoding_is_told_with_its_names_and_another_can_be_named():
    data, warnings = "Name,Table\nÅngström,1\nLi,2\n".encode("cp1252"), []
    guessed = cells(data, warnings=warnings)[1][0]
    assert [f'Check "{guessed}".' in warning for warning in warnings] == [True]

    warnings.clear()
    assert cells(data, encoding="windows-1252", warnings=warnings)[1][0] == "Ångström"
    for way in SAVED.values():
        cells(way, warnings=warnings)
    assert warnings == []
    for name in ("utf-8", "klingon", "rot13", "\0"):
        assert problem(data, encoding=name).startswith("--encoding: the file is not in")


def test_a_zipped_csv_file_is_read_as_that_file():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Scores.csv", TEXT)
    assert cells(buffer.getvalue()) == ROWS


def test_a_cell_that_is_merged_downwards_holds_for_each_row_but_a_title_is_not_spread():
    rows = [["Spring", ""], ["Urn", 1], ["", 2], ["Oar", 3]]
    book = workbook(merged=["A1:B1", "A2:A3", "Z1:Z900"], Scores=rows)
    assert cells(book) == [["Spring", ""], ["Urn", "1"], ["Urn", "2"], ["Oar", "3"]]
